"""What every part uses: errors, limits, addresses, wording and tables."""
