"""The three calls that play a retest as a run. What they send, and what it shows, is in `_findings`."""
