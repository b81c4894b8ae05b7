from django.db import models
from wagtail.fields import RichTextField
from wagtail.models import Page
from wagtail.search import index


class HomePage(Page):
    pass


class EntryPage(Page):
    date = models.DateField("Post date")
    body = RichTextField(blank=True)

    search_fields = (*Page.search_fields, index.SearchField("body"))
