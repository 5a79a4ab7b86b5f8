"""A record for each application. Stored settings lose the other spellings that a run file once took."""

import hashlib
import json
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    applications = op.create_table(
        "applications",
        sa.Column("id", sa.Text(), primary_key=True),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("connection", sa.Text()),
    )
    links = op.create_table(
        "application_runs",
        sa.Column("run_id", sa.Text(), primary_key=True),
        sa.Column("target", sa.Text(), primary_key=True),
        sa.Column("application_id", sa.Text(), nullable=False, index=True),
        sa.Column("data", sa.Text(), nullable=False),
    )
    op.create_table(
        "acceptances",
        *(sa.Column(name, sa.Text(), primary_key=True) for name in ("application_id", "key")),
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("data", "file", "pin")),
    )
    connection, found = op.get_bind(), dict[str, dict[str, Any]]()
    for table, column in (("runs", "settings"), ("monitors", "data")):
        for id, text in connection.execute(sa.text(f"SELECT id, {column} FROM {table}")).all():
            try:
                new = _respelled(old := json.loads(text))
                its = {
                    one["label"] or one["model"]: _id_of(one) for one in new.get("settings", new)["targets"]
                }
            except (ValueError, TypeError, KeyError, AttributeError):
                continue  # a damaged run says so when it is read
            found |= {key: {"id": key, "name": name, "connection": None} for name, key in its.items()}
            rows = [
                {"run_id": id, "target": name, "application_id": key, "data": "null"}
                for name, key in its.items()
            ]
            op.bulk_insert(links, rows if table == "runs" else [])
            if new != old:
                update = sa.text(f"UPDATE {table} SET {column} = :new WHERE id = :id")
                connection.execute(update, {"new": json.dumps(new, separators=(",", ":")), "id": id})
    saved = "FROM preferences WHERE name LIKE 'application/%'"
    for text in connection.scalars(sa.text(f"SELECT data {saved}")).all():
        one = json.loads(text)
        found[one["id"]] = {"id": one["id"], "name": one["label"], "connection": text}
    op.bulk_insert(applications, list(found.values()))
    connection.execute(sa.text(f"DELETE {saved}"))


def _id_of(target: dict[str, Any]) -> str:
    url = next((one for key, one in (target.get("http") or {}).items() if key.strip().lower() == "url"), "")
    name = (target["label"] or f"{target['model']} {url}").strip().lower()
    return hashlib.blake2b(json.dumps([name]).encode(), digest_size=8).hexdigest()


def _respelled(value: Any, under: str = "") -> Any:
    """A body or a header goes to a server as it is."""
    if isinstance(value, list):
        return [_respelled(one, under) for one in value]
    if not isinstance(value, dict) or under in ("body", "hello", "extra", "headers", "header"):
        return value
    names = {"http": {"reply_path": "reply"}, "auth": {"sign_in": "request", "login": "request"}}.get(
        under, {}
    )
    plain = {key: "_".join(key.lower().replace("-", " ").split()) for key in value}
    return {names.get(plain[key], key): _respelled(one, plain[key]) for key, one in value.items()}
