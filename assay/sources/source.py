"""A Source says where some bytes came from. The store keeps the bytes."""

from datetime import date, datetime
from typing import Any, Literal

import httpx
from pydantic import BaseModel, Field

from assay.sources.addresses import site_of
from assay.sources.privacy import Private
from assay.store.database import Store
from assay.store.memo import put_blob
from assay.store.tables import SourceRow, now

Tier = Literal[1, 2, 3, 4, 5, 6]
TIER_NAMES: dict[int, str] = {
    1: "official",
    2: "framework docs",
    3: "leaderboards",
    4: "press",
    5: "a third party's code",
    6: "code of unknown ownership",
}

# `latex` is a tarball, a gzipped file or a bare .tex file; `config` is a model's JSON config.
Form = Literal["latex", "arxiv-html", "pdf", "markdown", "html", "config", "json", "yaml", "text", "csv", "code"]


class Source(BaseModel, frozen=True):
    url: str
    """The public address, never the mirror's. A local file has `file:` and its bare name."""
    sha256: str
    form: Form
    tier: Tier = 1
    title: str = ""
    authors: tuple[str, ...] = ()
    published: date | None = None
    revision: str | None = None
    arxiv_id: str | None = None
    """Without a version."""
    withdrawn_in: str | None = None
    """The paper's latest version, if that has no files and `revision` was read in its place."""
    private: bool = False
    """Its host does not show it to the public."""
    fetched_at: datetime = Field(default_factory=now)

    @property
    def privacy(self) -> Private | None:
        if self.url.startswith("file:"):
            return Private(self.url.removeprefix("file:"))
        return Private(self.url, site_of(httpx.URL(self.url))) if self.private else None

    @property
    def withdrawal(self) -> str:
        """What a reader must be told, if the paper was withdrawn."""
        if not self.withdrawn_in:
            return ""
        return (
            f"arXiv:{self.arxiv_id} appears to have been withdrawn: its latest version, {self.withdrawn_in}, has no "
            f"files. This report reads {self.revision}, which its authors may no longer stand by."
        )

    @property
    def link(self) -> str:
        """Where a reader is sent."""
        return f"https://arxiv.org/html/{self.arxiv_id}" if self.arxiv_id else self.url


def keep_source(store: Store, content: bytes, **fields: Any) -> Source:
    """Stores the bytes and returns their Source, whose other fields are `fields`."""
    source = Source(sha256=put_blob(store, content), **fields)
    store.add_if_new(SourceRow(**source.model_dump(include=set(SourceRow.model_fields))))
    return source
