"""Results as flat tables: JSON, CSV, Markdown, benchstat and pandas frames."""
