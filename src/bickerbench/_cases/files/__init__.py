"""Reading and writing users' case files."""
