"""The `evolve` command: schema changes, test values, and rollout verdicts."""
