"""Divides a query that overflows into slices that can be read whole."""
