"""Looks up the rows of a list. Each errand is a generator that yields steps and is sent their outcomes."""
