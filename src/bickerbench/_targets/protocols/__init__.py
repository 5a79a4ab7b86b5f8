"""Reading a response by its protocol: one file for each, and `by_paths` for all the rest."""
