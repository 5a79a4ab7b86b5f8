"""Planning, starting and resuming a run, and the episode loop."""
