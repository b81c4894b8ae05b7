"""Follows links to the pages and search forms on a topic. A plain crawl loads none of this."""
