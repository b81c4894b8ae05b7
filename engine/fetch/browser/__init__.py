"""Drives a real Chromium. Importing this package does not import Playwright; starting a browser does."""
