"""The owner's rules, proved on a trace. Nothing here calls a model."""
