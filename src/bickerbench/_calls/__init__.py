"""Making calls: replay, retries, pacing and the budget."""
