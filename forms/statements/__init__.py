"""The totals, limits and date formats that a page states in words."""
