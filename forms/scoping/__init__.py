"""Harvests a scope: each of its parts has a planner of its own, and no record from outside reaches the table."""
