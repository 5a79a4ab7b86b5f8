"""A run as one file that anyone can check."""
