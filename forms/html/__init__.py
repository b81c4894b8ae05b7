"""What markup shows and sends: visibility, text and controls."""
