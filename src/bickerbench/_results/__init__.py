"""Reading and scoring stored runs."""
