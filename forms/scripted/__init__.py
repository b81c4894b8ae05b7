"""Learns the request behind a script's search from what a browser sent and showed, and reads its replies."""
