"""A module a kind of check, which pyproject.toml registers."""
