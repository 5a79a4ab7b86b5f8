"""A module a provider, each with a `Provider` that pyproject.toml registers."""
