"""The database: SQLite by default, PostgreSQL on request. One module a table or job."""
