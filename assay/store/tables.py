"""The store's tables. A change here needs a migration in `migrations/versions`."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import JSON, BigInteger, DateTime, Dialect, LargeBinary, TypeDecorator
from sqlmodel import Field, SQLModel


def now() -> datetime:
    return datetime.now(UTC)


class UtcTime(TypeDecorator[datetime]):
    """SQLite forgets time zones, so times are stored as naive UTC and come back aware."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class BlobRow(SQLModel, table=True):
    """Bytes, by their hash."""

    __tablename__ = "blobs"
    sha256: str = Field(primary_key=True)
    content: bytes = Field(sa_type=LargeBinary)


class FetchRow(SQLModel, table=True):
    """The HTTP cache: the last good answer to a request, with what is needed to revalidate it."""

    __tablename__ = "fetches"
    key: str = Field(primary_key=True)
    url: str
    sha256: str
    headers: dict[str, str] = Field(default_factory=dict, sa_type=JSON)
    fetched_at: datetime = Field(default_factory=now, sa_type=UtcTime)


class SourceRow(SQLModel, table=True):
    __tablename__ = "sources"
    sha256: str = Field(primary_key=True)
    url: str = Field(primary_key=True)
    title: str
    tier: int
    revision: str | None = None
    fetched_at: datetime = Field(default_factory=now, sa_type=UtcTime)


class PassageRow(SQLModel, table=True):
    """Searchable text. `owner` is a source's hash, or `report:` and a report's key."""

    __tablename__ = "passages"
    id: int | None = Field(default=None, primary_key=True)
    owner: str = Field(index=True)
    locator: str
    place: str
    text: str


class MemoRow(SQLModel, table=True):
    """What code derived, keyed on content hashes and the version of the stage that derived it."""

    __tablename__ = "memos"
    key: str = Field(primary_key=True)
    value: str


class PaceRow(SQLModel, table=True):
    """The earliest time at which any process may next call a rate-limited host."""

    __tablename__ = "paces"
    name: str = Field(primary_key=True)
    next_at: float


class RunRow(SQLModel, table=True):
    __tablename__ = "runs"
    id: str = Field(primary_key=True)
    kind: str
    subject: str = Field(index=True)
    state: str = "running"
    options: dict[str, Any] = Field(default_factory=dict, sa_type=JSON)
    error: str | None = None
    started_at: datetime = Field(default_factory=now, sa_type=UtcTime, index=True)
    ended_at: datetime | None = Field(default=None, sa_type=UtcTime)
    flow_run_id: str | None = None
    """Prefect's id for the latest try."""
    process: str | None = None
    alive_at: datetime | None = Field(default=None, sa_type=UtcTime)


class StageRow(SQLModel, table=True):
    """What one stage of a run hands to the next, so that tasks need only pass ids."""

    __tablename__ = "stages"
    run_id: str = Field(primary_key=True, foreign_key="runs.id")
    name: str = Field(primary_key=True)
    value: str
    digest: str = ""
    """Changes whenever the value does."""


class BriefRow(SQLModel, table=True):
    __tablename__ = "briefs"
    run_id: str = Field(primary_key=True, foreign_key="runs.id")
    cluster: str = Field(primary_key=True)
    state: str
    value: str
    digest: str = ""


class JournalRow(SQLModel, table=True):
    """Something that one process of a run has learnt, and that the others must know."""

    __tablename__ = "journal"
    run_id: str = Field(primary_key=True)
    topic: str = Field(primary_key=True)
    key: str = Field(primary_key=True)
    value: dict[str, Any] = Field(sa_type=JSON)
    at: datetime = Field(default_factory=now, sa_type=UtcTime)


class ReservationRow(SQLModel, table=True):
    """The most that a model call in flight could cost."""

    __tablename__ = "reservations"
    id: str = Field(primary_key=True)
    run_id: str
    dollars: float
    tokens: int
    expires_at: datetime = Field(sa_type=UtcTime)


class ReplyRow(SQLModel, table=True):
    """A model's raw reply, by the hash of the request. Rejected replies are kept too."""

    __tablename__ = "replies"
    request_hash: str = Field(primary_key=True)
    model: str
    text: str
    finish_reason: str


class CallRow(SQLModel, table=True):
    """One call that a run paid for. A null cost means that the price is unknown."""

    __tablename__ = "model_calls"
    id: int | None = Field(default=None, primary_key=True)
    run_id: str | None = Field(default=None, index=True)
    request_hash: str
    purpose: str
    tier: str
    model: str
    input_tokens: int
    output_tokens: int
    cost_usd: float | None = None
    at: datetime = Field(default_factory=now, sa_type=UtcTime, index=True)


class ReportRow(SQLModel, table=True):
    __tablename__ = "reports"
    run_id: str = Field(primary_key=True, foreign_key="runs.id")
    subject: str = Field(index=True)
    title: str
    kind: str
    folder: str
    markdown: str
    details: dict[str, Any] = Field(default_factory=dict, sa_type=JSON)
    written_at: datetime = Field(default_factory=now, sa_type=UtcTime)


class CatalogueRow(SQLModel, table=True):
    """The report that now stands in a folder, with what the library lists and filters by."""

    __tablename__ = "catalogue"
    folder: str = Field(primary_key=True)
    run_id: str = Field(index=True)
    kind: str
    """The command that wrote it."""
    subject: str
    subject_key: str = Field(index=True)
    """The subject in lower case."""
    title: str
    written_by_model: bool
    organisation: str | None = Field(default=None, index=True)
    task: str | None = Field(default=None, index=True)
    licence: str | None = Field(default=None, index=True)
    parameters: int | None = Field(default=None, sa_type=BigInteger)
    memory_bytes: int | None = Field(default=None, sa_type=BigInteger)
    new: list[str] = Field(default_factory=list, sa_type=JSON)
    written_at: datetime = Field(sa_type=UtcTime, index=True)
    indexed: int = Field(default=0, index=True)
    """The version of the code that entered its scores and sources in `ledger` and `holdings`."""


class DossierRow(SQLModel, table=True):
    """The evidence of the report in a folder, as compressed JSON, so that it outlasts the folder."""

    __tablename__ = "dossiers"
    folder: str = Field(primary_key=True)
    content: bytes = Field(sa_type=LargeBinary)


class HoldingRow(SQLModel, table=True):
    """A source that the report in a folder read."""

    __tablename__ = "holdings"
    folder: str = Field(primary_key=True)
    alias: str = Field(primary_key=True)
    sha256: str = Field(index=True)


class LedgerRow(SQLModel, table=True):
    """One score, as the sources of one release print it."""

    __tablename__ = "ledger"
    id: int | None = Field(default=None, primary_key=True)
    release_key: str = Field(index=True)
    """The `subject_key` of the report that read it."""
    model_key: str = Field(index=True)
    benchmark_key: str = Field(index=True)
    value: str


class CitationRow(SQLModel, table=True):
    """A published claim, and one place in a source that it rests on."""

    __tablename__ = "citations"
    id: int | None = Field(default=None, primary_key=True)
    run_id: str = Field(index=True, foreign_key="runs.id")
    claim: str
    evidence_id: str
    source_sha256: str | None = None
    locator: str


class MailRow(SQLModel, table=True):
    """A run's one email: `sending` from the moment the server may have it, then `sent` or `uncertain`."""

    __tablename__ = "mails"
    run_id: str = Field(primary_key=True, foreign_key="runs.id")
    state: str
    at: datetime = Field(default_factory=now, sa_type=UtcTime)


class WatchRow(SQLModel, table=True):
    __tablename__ = "watches"
    key: str = Field(primary_key=True)
    """The pattern in lower case."""
    rule: dict[str, Any] = Field(sa_type=JSON)
    baseline: list[str] | None = Field(default=None, sa_type=JSON)
    """The ids, in lower case, that were there when it was added."""
    hub_ids: dict[str, str | None] | None = Field(default=None, sa_type=JSON)
    """For each of those, the Hub's `_id`, which outlasts a rename. One that is absent has not been looked up."""
    checked_at: datetime | None = Field(default=None, sa_type=UtcTime)
    error: str | None = None


class SightingRow(SQLModel, table=True):
    """A repo that appeared after a watch's baseline. There is one row, however many watches match it."""

    __tablename__ = "sightings"
    key: str = Field(primary_key=True)
    """Its `hub_id`, or if it had none when it was first seen, its id in lower case."""
    model_id: str
    hub_id: str | None = None
    watch: str
    state: str
    detail: str = ""
    size: float | None = None
    lead: str | None = None
    """The key of the sibling whose report stands for it."""
    seen_at: datetime = Field(default_factory=now, sa_type=UtcTime)


class WatchRunRow(SQLModel, table=True):
    """A run that the watcher started."""

    __tablename__ = "watch_runs"
    run_id: str = Field(primary_key=True, foreign_key="runs.id")
    sighting: str = Field(index=True)
    cause: str
    """Names what it was started for, so that one change never starts two runs."""
    notices: list[str] = Field(default_factory=list, sa_type=JSON)
    """For the report's first page."""
    with_model: bool
    token_cap: int | None = None
    """Stands in for a budget where the price is unknown."""
    tries: int = 1
    queued_at: datetime = Field(default_factory=now, sa_type=UtcTime)
