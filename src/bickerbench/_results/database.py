"""The database as a front end sees it: something to open and pass on, never to query."""

from bickerbench._store.database import Database as Database, DatabaseLike as DatabaseLike, opened as opened
