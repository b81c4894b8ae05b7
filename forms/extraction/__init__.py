"""Records, their columns and their identity, read from result pages."""
