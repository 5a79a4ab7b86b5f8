"""Playing runs on workers that share a PostgreSQL database."""
