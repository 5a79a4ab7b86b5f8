"""The run files that `init` writes."""
