"""Keeps a store fresh. A plain crawl loads none of this."""
