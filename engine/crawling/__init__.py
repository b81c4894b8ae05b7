"""One site's search form: finding it, taking its pages live or from a capture, and checking the result."""
