"""Looks up each row of a user's list at one form."""
