"""What to type: label-value sets and keywords. Everything here is internal."""
