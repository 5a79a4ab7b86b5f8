"""Findings: what each one is, what is known of it, who accepted it, and how it is tested again."""
