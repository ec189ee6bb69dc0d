"""The charts of a run: `selection` chooses their content, and `drawing` renders them."""
