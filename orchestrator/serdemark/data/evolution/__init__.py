"""Two versions of a schema: how they differ, and what one's reader should make of the other."""
