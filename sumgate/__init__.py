"""A quality gate for machine-written summaries."""
