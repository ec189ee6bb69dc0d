"""From a saved run to figures."""
