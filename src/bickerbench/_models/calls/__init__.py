"""Making each call: replay, retries, pacing and the budget."""
