"""Runs, sources, the memo, reports and their search index."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

SQLITE_SEARCH = [
    "CREATE VIRTUAL TABLE passages_fts USING fts5(text, content='passages', content_rowid='id', tokenize='porter')",
    """CREATE TRIGGER passages_added AFTER INSERT ON passages BEGIN
       INSERT INTO passages_fts(rowid, text) VALUES (new.id, new.text); END""",
    """CREATE TRIGGER passages_removed AFTER DELETE ON passages BEGIN
       INSERT INTO passages_fts(passages_fts, rowid, text) VALUES ('delete', old.id, old.text); END""",
]
POSTGRES_SEARCH = ["CREATE INDEX passages_fts ON passages USING gin (to_tsvector('english', text))"]


def _key(name: str, kind: Any = sa.String) -> sa.Column[Any]:
    return sa.Column(name, kind, primary_key=True)


def _needed(name: str, kind: Any = sa.String, *, index: bool = False) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, index=index)


def _run(*, key: bool) -> sa.Column[Any]:
    return sa.Column("run_id", sa.String, sa.ForeignKey("runs.id"), primary_key=key, nullable=False, index=not key)


def upgrade() -> None:
    op.create_table("blobs", _key("sha256"), _needed("content", sa.LargeBinary))
    op.create_table(
        "fetches",
        _key("key"),
        _needed("url"),
        _needed("sha256"),
        _needed("headers", sa.JSON),
        _needed("fetched_at", sa.DateTime),
    )
    op.create_table(
        "sources",
        _key("sha256"),
        _key("url"),
        _needed("title"),
        _needed("tier", sa.Integer),
        sa.Column("revision", sa.String),
        _needed("fetched_at", sa.DateTime),
    )
    op.create_table(
        "passages",
        _key("id", sa.Integer),
        _needed("owner", index=True),
        _needed("locator"),
        _needed("place"),
        _needed("text"),
    )
    op.create_table("memos", _key("key"), _needed("value"))
    op.create_table("paces", _key("name"), _needed("next_at", sa.Float))
    op.create_table(
        "runs",
        _key("id"),
        _needed("kind"),
        _needed("subject", index=True),
        _needed("state"),
        _needed("options", sa.JSON),
        sa.Column("error", sa.String),
        _needed("started_at", sa.DateTime, index=True),
        sa.Column("ended_at", sa.DateTime),
    )
    op.create_table("stages", _run(key=True), _key("name"), _needed("value"))
    op.create_table("briefs", _run(key=True), _key("cluster"), _needed("state"), _needed("value"))
    op.create_table("replies", _key("request_hash"), _needed("model"), _needed("text"), _needed("finish_reason"))
    op.create_table(
        "model_calls",
        _key("id", sa.Integer),
        sa.Column("run_id", sa.String, index=True),
        _needed("request_hash"),
        _needed("purpose"),
        _needed("tier"),
        _needed("model"),
        _needed("input_tokens", sa.Integer),
        _needed("output_tokens", sa.Integer),
        sa.Column("cost_usd", sa.Float),
        _needed("at", sa.DateTime, index=True),
    )
    op.create_table(
        "reports",
        _run(key=True),
        _needed("subject", index=True),
        _needed("title"),
        _needed("kind"),
        _needed("folder"),
        _needed("markdown"),
        _needed("details", sa.JSON),
        _needed("written_at", sa.DateTime),
    )
    op.create_table(
        "citations",
        _key("id", sa.Integer),
        _run(key=False),
        _needed("claim"),
        _needed("evidence_id"),
        sa.Column("source_sha256", sa.String),
        _needed("locator"),
    )
    for statement in SQLITE_SEARCH if op.get_bind().dialect.name == "sqlite" else POSTGRES_SEARCH:
        op.execute(statement)
