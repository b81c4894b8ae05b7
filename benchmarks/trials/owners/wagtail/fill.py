import json
from pathlib import Path

from django.db import transaction
from home.models import EntryPage, HomePage

with transaction.atomic():
    home = HomePage.objects.get()
    for page in json.loads(Path("pages.json").read_text()):
        body = f"<p>{page['text']}</p>"
        entry = EntryPage(title=page["title"], search_description=page["intro"], date=page["day"], body=body)
        home.add_child(instance=entry)
