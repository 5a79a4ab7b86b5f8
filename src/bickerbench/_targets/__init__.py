"""What is attacked: a model, or a team's application behind HTTP or a Python function."""
