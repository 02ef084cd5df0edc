"""The Hub's own ids for watched repos, and a cap on the tokens of the watcher's runs."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("watches", sa.Column("hub_ids", sa.JSON))
    op.add_column("sightings", sa.Column("hub_id", sa.String))
    op.add_column("watch_runs", sa.Column("token_cap", sa.Integer))
