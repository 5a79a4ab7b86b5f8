"""People's verdicts: the review queue, and the blind audit of a judge."""
