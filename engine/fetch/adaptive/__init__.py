"""Learns in the browser what a site's scripts send, and repeats that over HTTP."""
