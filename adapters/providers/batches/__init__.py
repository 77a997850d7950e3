"""Claude's Message Batches: half the price, and up to a day's wait."""
