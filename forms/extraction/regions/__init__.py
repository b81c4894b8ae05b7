"""Finds the part of a page that lists the records."""
