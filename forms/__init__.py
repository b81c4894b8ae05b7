"""What a page means and what to ask next, with no I/O. Everything here is internal."""
