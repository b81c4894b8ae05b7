"""What the answers have shown of the form: its caps, boxes, ranges and informative templates."""
