"""Statements on the path of every call. SQLAlchemy writes their SQL once, and is then kept out of the way."""

import json
from collections.abc import Callable, Mapping, Sequence
from operator import itemgetter
from typing import Any

from sqlalchemy import JSON, Connection, Table, Text, bindparam, func, literal_column, select

from bickerbench._store.database import Database
from bickerbench._store.schema import AnyText, storable

Row = dict[str, Any]


class Prepared:
    """A statement whose values we bind ourselves, which is much quicker than `Connection.execute`."""

    def __init__(self, database: Database, statement: Any, columns: Sequence[str] = ()) -> None:
        compiled = statement.compile(dialect=database.engine.dialect, column_keys=columns)
        self._sql = str(compiled)
        self._constants = {
            name: bind.value for bind, name in compiled.bind_names.items() if not bind.required
        }
        self._arrange: Any = itemgetter(*compiled.positiontup) if compiled.positional else dict

    def run(self, connection: Connection, *rows: Row) -> Any:
        """Once for each row."""
        return connection.exec_driver_sql(self._sql, [self._arrange(row | self._constants) for row in rows])


class BulkInsert:
    """On PostgreSQL the rows travel as one JSON value.

    The driver would send them as a pipeline, and the server never times out a pipeline that stops half-way.
    A worker that froze there would keep its locks, and with them stall every other worker.
    """

    def __init__(
        self,
        database: Database,
        table: Table,
        on_conflict: Callable[[Any], Any] = lambda insert: insert,
        computed: Mapping[str, Any] | None = None,
    ) -> None:
        computed, insert = computed or {}, database.insert(table).inline()
        given = [column.name for column in table.c if column.name not in computed]
        self._texts = [name for name in given if isinstance(table.c[name].type, AnyText)]
        self._as_json = database.path is None
        if self._as_json:
            shape, value = (
                literal_column(f"NULL::{table.name}", Text),
                bindparam("rows", type_=Text).cast(JSON),
            )
            rows = func.json_populate_recordset(shape, value).table_valued(*given)
            insert = insert.from_select([*given, *computed], select(*rows.c, *computed.values()))
        elif computed:
            insert = insert.values(computed)
        self._statement = Prepared(database, on_conflict(insert), given)

    def run(self, connection: Connection, rows: Sequence[Row]) -> None:
        for row in rows:
            for name in self._texts:
                row[name] = storable(row[name])
        self._statement.run(connection, *([{"rows": json.dumps(rows)}] if self._as_json else rows))
