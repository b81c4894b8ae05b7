"""Getting pages: over HTTP, in a browser, or from a capture."""
