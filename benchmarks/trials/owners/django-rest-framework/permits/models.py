from django.db import models

STATES = ["Issued", "Completed", "Under review", "Expired", "Withdrawn"]


class Permit(models.Model):
    number = models.CharField(max_length=20, unique=True)
    address = models.CharField(max_length=100)
    town = models.CharField(max_length=40)
    kind = models.CharField(max_length=40)
    work = models.CharField(max_length=100)
    applicant = models.CharField(max_length=100)
    contractor = models.CharField(max_length=100, null=True)
    status = models.CharField(max_length=20, choices=[(state, state) for state in STATES])
    filed = models.DateField()
    value = models.IntegerField()
