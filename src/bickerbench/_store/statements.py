"""Statements on the path of every call. SQLAlchemy writes their SQL once, and is then kept out of the way."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from operator import itemgetter
from typing import Any

from sqlalchemy import JSON, Connection, Dialect, Table, Text, bindparam, func, literal_column, select

from bickerbench._store.database import insert_for
from bickerbench._store.schema import AnyText, storable

Row = dict[str, Any]


class Prepared:
    """A statement whose values we bind ourselves, which is much quicker than `Connection.execute`."""

    def __init__(self, dialect: Dialect, statement: Any, columns: Sequence[str] = ()) -> None:
        compiled = statement.compile(dialect=dialect, column_keys=columns)
        self.sql = str(compiled)
        self._constants = {
            name: bind.value for bind, name in compiled.bind_names.items() if not bind.required
        }
        self._arrange: Any = itemgetter(*compiled.positiontup) if compiled.positional else dict

    def parameters(self, row: Row) -> Any:
        return self._arrange(row | self._constants)

    def run(self, connection: Connection, *rows: Row) -> Any:
        """Once for each row."""
        return connection.exec_driver_sql(self.sql, [self.parameters(row) for row in rows])


class BulkInsert:
    """On PostgreSQL the rows travel as one JSON value, since the driver would send a statement for each."""

    def __init__(
        self,
        dialect: Dialect,
        table: Table,
        on_conflict: Callable[[Any], Any] = lambda insert: insert,
        computed: Mapping[str, Any] | None = None,
    ) -> None:
        self._table, self._as_json = table, dialect.name == "postgresql"
        if self._as_json:
            insert = insert_from_json(dialect, table, computed or {})
        else:
            insert = insert_for(dialect, table).inline().values(**computed or {})
        given = [column.name for column in table.c if column.name not in (computed or {})]
        self._statement = Prepared(dialect, on_conflict(insert), given)

    def run(self, connection: Connection, rows: Sequence[Row], **shared: Any) -> None:
        """`shared` are the parameters of what is computed."""
        given = [as_json(self._table, rows)] if self._as_json else _made_storable(self._table, rows)
        self._statement.run(connection, *(row | shared for row in given) if shared else given)


def insert_from_json(dialect: Dialect, table: Table, computed: Mapping[str, Any], *conditions: Any) -> Any:
    """PostgreSQL only. Its one parameter comes from `as_json`."""
    given = [column.name for column in table.c if column.name not in computed]
    value = bindparam(f"new_{table.name}", type_=Text).cast(JSON)
    rows = func.json_populate_recordset(literal_column(f"NULL::{table.name}", Text), value).table_valued(
        *given
    )
    source = select(*rows.c, *computed.values()).where(*conditions)
    return insert_for(dialect, table).inline().from_select([*given, *computed], source)


def as_json(table: Table, rows: Sequence[Row]) -> Row:
    return {f"new_{table.name}": json.dumps(_made_storable(table, rows), default=_as_bytea)}


def _as_bytea(value: bytes) -> str:
    return f"\\x{value.hex()}"


def _made_storable(table: Table, rows: Sequence[Row]) -> Sequence[Row]:
    for name in _any_texts(table):
        for row in rows:
            row[name] = row[name] and storable(row[name])
    return rows


@cache
def _any_texts(table: Table) -> list[str]:
    return [column.name for column in table.c if isinstance(column.type, AnyText)]
