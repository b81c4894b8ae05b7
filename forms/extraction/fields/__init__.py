"""Cuts records into named columns."""
