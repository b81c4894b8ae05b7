"""What kind of value a text is."""
