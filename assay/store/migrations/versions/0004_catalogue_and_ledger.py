"""The library's tables. The catalogue is filled here, and the library fills the ledger from it when first asked."""

from pathlib import PurePath
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    catalogue = op.create_table(
        "catalogue",
        sa.Column("folder", sa.String, primary_key=True),
        sa.Column("run_id", sa.String, nullable=False, index=True),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("subject", sa.String, nullable=False),
        sa.Column("subject_key", sa.String, nullable=False, index=True),
        sa.Column("title", sa.String, nullable=False),
        sa.Column("written_by_model", sa.Boolean, nullable=False),
        sa.Column("organisation", sa.String, index=True),
        sa.Column("task", sa.String, index=True),
        sa.Column("licence", sa.String, index=True),
        sa.Column("parameters", sa.BigInteger),
        sa.Column("memory_bytes", sa.BigInteger),
        sa.Column("new", sa.JSON, nullable=False),
        sa.Column("written_at", sa.DateTime, nullable=False, index=True),
        sa.Column("indexed", sa.Integer, nullable=False, index=True),
    )
    op.create_table(
        "dossiers",
        sa.Column("folder", sa.String, primary_key=True),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "holdings",
        sa.Column("folder", sa.String, primary_key=True),
        sa.Column("alias", sa.String, primary_key=True),
        sa.Column("sha256", sa.String, nullable=False, index=True),
    )
    op.create_table(
        "ledger",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("release_key", sa.String, nullable=False, index=True),
        sa.Column("model_key", sa.String, nullable=False, index=True),
        sa.Column("benchmark_key", sa.String, nullable=False, index=True),
        sa.Column("value", sa.String, nullable=False),
    )
    op.bulk_insert(catalogue, _current_reports())


def _current_reports() -> list[dict[str, Any]]:
    """The last report that was written to each folder."""
    oldest_first = sa.text(
        """SELECT folder, run_id, runs.kind AS command, reports.subject, title, reports.kind, details, written_at
        FROM reports JOIN runs ON runs.id = run_id ORDER BY written_at"""
    ).columns(details=sa.JSON, written_at=sa.DateTime)
    by_folder = {
        report.folder: {
            "folder": report.folder,
            "run_id": report.run_id,
            "kind": report.command,
            "subject": report.subject,
            "subject_key": report.subject.lower(),
            "title": report.title,
            "written_by_model": report.kind == "written",
            "organisation": report.details.get("organization"),
            "task": report.details.get("modality"),
            "licence": report.details.get("license"),
            "parameters": report.details.get("parameters", {}).get("total"),
            "memory_bytes": report.details.get("memory_bytes"),
            "new": report.details.get("novelty", {}).get("genuinely_novel_this_release", []),
            "written_at": report.written_at,
            "indexed": 0,
        }
        for report in op.get_bind().execute(oldest_first)
        if not PurePath(report.folder).match("versions/????-??-??-????-*")
    }
    return list(by_folder.values())
