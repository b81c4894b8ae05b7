"""What a refresh asks again, and what it concludes. No I/O."""
