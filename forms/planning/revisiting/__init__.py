"""Plans a refresh: reads the known queries again, and sees whether they still add up."""
