"""From figures to charts and tables."""
