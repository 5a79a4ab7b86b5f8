import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import MetaData, create_engine, inspect, text

import bickerbench as bb
from bickerbench._store import layout, schema
from bickerbench._store.database import Database, opened
from bickerbench._store.location import locate

NEXT_RELEASE = """
import sqlalchemy as sa
from alembic import op
revision, down_revision = "9000", "{current}"
def upgrade():
    op.add_column("runs", sa.Column("colour", sa.Text))
    {more}
"""


@pytest.fixture
def next_release(tmp_path, monkeypatch):
    def install(more=""):
        folder = shutil.copytree(layout.MIGRATIONS, tmp_path / "100% migrations")
        (folder / "versions" / "9000.py").write_text(NEXT_RELEASE.format(current=schema.REVISION, more=more))
        monkeypatch.setattr(layout, "MIGRATIONS", folder)
        monkeypatch.setattr(schema, "REVISION", "9000")

    return install


def execute(db, statement):
    engine = create_engine(locate(db))
    with engine.begin() as connection:
        result = connection.execute(text(statement))
        found = (list(result.keys()), result.all()) if result.returns_rows else None
    engine.dispose()
    return found


def test_the_migrations_build_exactly_the_schema(any_db):
    assert ScriptDirectory(str(layout.MIGRATIONS)).get_heads() == [schema.REVISION]
    expected = MetaData()
    for table in layout.all_tables():
        table.to_metadata(expected)
    engine = create_engine(locate(any_db))
    with engine.begin() as connection:
        layout.migrate(connection, "test")
        context = MigrationContext.configure(connection, opts={"version_table": schema.version.name})
        assert compare_metadata(context, expected) == []
        for table in layout.all_tables():  # which Alembic does not compare
            key = inspect(connection).get_pk_constraint(table.name)["constrained_columns"]
            assert key == table.primary_key.columns.keys()
    engine.dispose()
    assert bb.history().total == 0


def test_a_new_database_is_made_without_alembic():
    script = "import sys, bickerbench as bb; bb.history(); bb.history(); sys.exit('alembic' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_an_older_database_is_upgraded_with_its_runs(any_db, server, next_release):
    before = bb.run(target="openai:a", prompt="Hello", rounds=1)
    next_release()
    assert bb.show() == before
    assert "colour" in execute(any_db, "SELECT * FROM runs")[0]
    assert execute(any_db, "SELECT * FROM bickerbench_version")[1] == [("9000",)]


def test_an_upgrade_that_fails_changes_nothing(any_db, next_release):
    Database().close()
    next_release(more="op.execute('SELECT * FROM nowhere')")
    with pytest.raises(bb.StoreError):
        Database()
    assert "colour" not in execute(any_db, "SELECT * FROM runs")[0]


def test_a_newer_database_is_refused(any_db, cli):
    Database().close()
    execute(any_db, "UPDATE bickerbench_version SET version_num = '9999'")
    result = cli("history")
    assert result.status == 2 and "newer BickerBench" in result.err


def test_many_first_openings_at_once_all_succeed(any_db):
    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(lambda _: bb.history().total, range(6))) == [0] * 6


def test_another_programs_file_is_refused_and_untouched(cli):
    with closing(sqlite3.connect("theirs.db")) as connection:
        connection.execute("CREATE TABLE alembic_version (version_num)")
    before = Path("theirs.db").read_bytes()
    result = cli("history", "--db", "theirs.db")
    assert result.status == 2 and "not a BickerBench database" in result.err
    assert Path("theirs.db").read_bytes() == before


def test_a_postgresql_database_can_be_shared_unless_a_name_is_taken(postgres):
    free, taken = postgres.new_database(), postgres.new_database()
    execute(free, "CREATE TABLE invoices (id int)")
    execute(taken, "CREATE TABLE runs (id int)")
    assert bb.history(db=free).total == 0
    with pytest.raises(bb.StoreError, match="'runs'"):
        bb.history(db=taken)


def test_a_file_is_durable_and_readable_while_written():
    with opened(None) as database, database.read() as connection:
        assert connection.scalar(text("PRAGMA journal_mode")) == "wal"
        assert connection.scalar(text("PRAGMA synchronous")) == 2
