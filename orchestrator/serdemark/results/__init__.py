"""The run folder, and all that is derived from it: results, ranks and recommendations."""
