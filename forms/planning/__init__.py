"""Which request is worth making next, and how complete the harvest is."""
