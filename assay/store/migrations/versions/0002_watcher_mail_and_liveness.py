"""The watcher's tables, sent mail, and the signs that a run is alive."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("runs", sa.Column("flow_run_id", sa.String))
    op.add_column("runs", sa.Column("process", sa.String))
    op.add_column("runs", sa.Column("alive_at", sa.DateTime))
    op.create_table(
        "mails",
        sa.Column("run_id", sa.String, sa.ForeignKey("runs.id"), primary_key=True),
        sa.Column("state", sa.String, nullable=False),
        sa.Column("at", sa.DateTime, nullable=False),
    )
    op.create_table(
        "watches",
        sa.Column("key", sa.String, primary_key=True),
        sa.Column("rule", sa.JSON, nullable=False),
        sa.Column("baseline", sa.JSON),
        sa.Column("checked_at", sa.DateTime),
        sa.Column("error", sa.String),
    )
    op.create_table(
        "sightings",
        sa.Column("key", sa.String, primary_key=True),
        sa.Column("model_id", sa.String, nullable=False),
        sa.Column("watch", sa.String, nullable=False),
        sa.Column("state", sa.String, nullable=False),
        sa.Column("detail", sa.String, nullable=False),
        sa.Column("size", sa.Float),
        sa.Column("lead", sa.String),
        sa.Column("seen_at", sa.DateTime, nullable=False),
    )
    op.create_table(
        "watch_runs",
        sa.Column("run_id", sa.String, sa.ForeignKey("runs.id"), primary_key=True),
        sa.Column("sighting", sa.String, nullable=False, index=True),
        sa.Column("cause", sa.String, nullable=False),
        sa.Column("notices", sa.JSON, nullable=False),
        sa.Column("with_model", sa.Boolean, nullable=False),
        sa.Column("tries", sa.Integer, nullable=False),
        sa.Column("queued_at", sa.DateTime, nullable=False),
    )
