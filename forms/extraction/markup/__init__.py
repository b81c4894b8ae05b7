"""Reads values out of elements."""
