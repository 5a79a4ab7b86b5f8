"""Calling language models: providers, the catalogue, pacing and retries."""
