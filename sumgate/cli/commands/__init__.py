"""One module per command. Each has `register(app)` and imports what is heavy only when it runs."""
