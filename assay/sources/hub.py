"""The Hugging Face Hub: a repo's facts at a pinned revision, its files, and listings."""

import re
from datetime import date
from typing import Any
from urllib.parse import quote

from pydantic import BaseModel

from assay.errors import FetchError, NotFoundError
from assay.sources.addresses import HUB, HUB_HOST
from assay.sources.http import Fetched, Fetcher, RefusedError, is_json
from assay.sources.model_ids import hub_ref
from assay.sources.model_names import parse_name
from assay.sources.privacy import Private
from assay.sources.tokens import hub_token

MOST_LISTING_PAGES = 200
_COMMIT = re.compile(r"[0-9a-f]{40}")
_UNRECORDED = date(2022, 3, 2)  # the date that the Hub gives every repo older than its records
_BASE_TAG = re.compile(r"base_model:(?:(finetune|adapter|quantized|merge):)?(.+)")


class GatedError(NotFoundError):
    """The repo exists, and its files need an accepted agreement."""


class Listed(BaseModel):
    """What a listing says about a repo."""

    id: str
    hub_id: str | None = None
    """The Hub's own `_id`, which a rename does not change."""
    created: date | None = None
    pipeline_tag: str | None = None
    tags: list[str] = []
    likes: int = 0
    downloads: int = 0
    base_model: list[str] = []
    base_relation: str | None = None
    """`finetune`, `adapter`, `quantized` or `merge`."""
    new_version: str | None = None

    @property
    def organisation(self) -> str:
        return self.id.rpartition("/")[0]

    @property
    def name(self) -> str:
        return self.id.rpartition("/")[2]

    @property
    def is_copy(self) -> bool:
        """A quantisation or another format. The Hub also calls a release quantised if it merely holds such files."""
        elsewhere = any(base.partition("/")[0] != self.organisation for base in self.base_model)
        return parse_name(self.id).is_copy or (self.base_relation == "quantized" and elsewhere)


class RepoInfo(Listed):
    revision: str | None = None
    licence: str | None = None
    gated: bool = False
    private: bool = False
    files: dict[str, int | None] = {}
    """Paths, with sizes in bytes where known."""
    safetensors: dict[str, Any] | None = None
    gguf: dict[str, Any] | None = None

    @property
    def privacy(self) -> Private | None:
        return Private(self.id, HUB_HOST) if self.private else None


def repo_info(fetcher: Fetcher, model_id: str, revision: str | None = None) -> RepoInfo:
    """Under the id that the Hub itself uses, which may differ in case or after a rename."""
    url = f"{HUB}/api/models/{model_id}" + (f"/revision/{quote(revision, safe='')}" if revision else "")
    try:
        row = fetcher.get(url, params={"blobs": "true"}, immutable=_pinned(revision), sound=is_json).json()
    except RefusedError as refusal:
        raise _explained(fetcher, refusal, model_id, revision) from None
    if not _is_repo(row):
        raise FetchError(f"The Hub's answer about {model_id} names no model. Check HF_ENDPOINT and ASSAY_MIRROR.")
    if row.get("disabled"):
        raise NotFoundError(f"The Hub has disabled {model_id}.")
    fetcher.guard.cite([row["id"]])
    tagged = [tag.removeprefix("license:") for tag in _texts(row.get("tags")) if tag.startswith("license:")]
    info = RepoInfo(
        **_listed(row).model_dump(),
        revision=row.get("sha") or revision,
        licence=stated_licence(_mapping(row.get("cardData"))) or next(iter(tagged), None),
        gated=bool(row.get("gated")),
        private=bool(row.get("private")),
        files={file["rfilename"]: file.get("size") for file in row["siblings"]}
        if isinstance(row.get("siblings"), list)
        else _tree(fetcher, row["id"], row.get("sha") or revision),
        safetensors=_mapping(row.get("safetensors")) or None,
        gguf=_mapping(row.get("gguf")) or None,
    )
    fetcher.guard.hold(info.privacy)
    return info


def file_url(model_id: str, revision: str | None, path: str, verb: str = "resolve") -> str:
    """With `verb="blob"`, the page that a reader is sent to."""
    return f"{HUB}/{model_id}/{verb}/{quote(revision or 'main', safe='')}/{quote(path)}"


def fetch_file(
    fetcher: Fetcher, model_id: str, revision: str | None, path: str, byte_range: tuple[int, int] | None = None
) -> Fetched:
    try:
        return fetcher.get(file_url(model_id, revision, path), immutable=_pinned(revision), byte_range=byte_range)
    except RefusedError as refusal:
        if refusal.status == 404 and refusal.headers.get("x-error-code") in (None, "EntryNotFound"):
            raise NotFoundError(f"{model_id} has no file {path}.") from None
        raise _explained(fetcher, refusal, model_id, revision) from None


def list_models(
    fetcher: Fetcher, *, author: str | None = None, search: str | None = None, most: int | None = None
) -> list[Listed]:
    """An author's repos, newest first, or a search's, most liked first. `author` is case-sensitive.

    A listing that is refused raises NotFoundError; one that fails part of the way raises FetchError.
    """
    asked = {"author": author, "search": search, "sort": "likes" if search else "createdAt", "limit": most or 1000}
    params = {name: value for name, value in asked.items() if value} | {"cardData": "true"}
    page = fetcher.get(f"{HUB}/api/models", params=params, sound=is_json)
    found: dict[str, Listed] = {}
    for _ in range(MOST_LISTING_PAGES):
        rows, before = page.json(), len(found)
        if not isinstance(rows, list):
            raise FetchError("The Hub's listing is not a list. Check HF_ENDPOINT and ASSAY_MIRROR.")
        found |= {row["id"]: _listed(row) for row in rows if _is_repo(row)}
        if "next" not in page.headers or len(found) == before or (most and len(found) >= most):
            break
        page = fetcher.get(page.headers["next"], sound=is_json)
    fetcher.guard.cite(found)
    return list(found.values())[:most]


def stated_licence(card_data: dict[str, Any]) -> str | None:
    licence = ", ".join(_texts(card_data.get("license")))
    return (", ".join(_texts(card_data.get("license_name"))) if licence in ("", "other") else "") or licence or None


def stated_models(value: Any) -> list[str]:
    """The repo ids in a card's field, which may be a string or a list, and may hold anything."""
    return [ref.id for text in _texts(value) if (ref := hub_ref(text)) and "/" in ref.id]


def _tree(fetcher: Fetcher, model_id: str, revision: str | None) -> dict[str, int | None]:
    """The files at a repo's root, for an endpoint whose answer about the repo leaves them out."""
    url = f"{HUB}/api/models/{model_id}/tree/{quote(revision or 'main', safe='')}"
    rows = fetcher.get(url, immutable=_pinned(revision), sound=is_json).json()
    return {row["path"]: row.get("size") for row in map(_mapping, rows) if row.get("type") == "file"}


def _listed(row: dict[str, Any]) -> Listed:
    tags, card = _texts(row.get("tags")), _mapping(row.get("cardData"))
    bases = [match for tag in tags if (match := _BASE_TAG.fullmatch(tag))]
    return Listed(
        id=row["id"],
        hub_id=next(iter(_texts(row.get("_id"))), None),
        created=_created(row.get("createdAt")),
        pipeline_tag=row.get("pipeline_tag"),
        tags=tags,
        likes=row.get("likes") or 0,
        downloads=row.get("downloads") or 0,
        base_model=list(dict.fromkeys(stated_models(card.get("base_model")) or stated_models([m[2] for m in bases]))),
        base_relation=next((match[1] for match in bases if match[1]), None),
        new_version=next(iter(stated_models(card.get("new_version"))), None),
    )


def _is_repo(row: Any) -> bool:
    """The id becomes a folder's name, so it is checked like one that was typed."""
    ref = hub_ref(str(_mapping(row).get("id", "")))
    return ref is not None and ref.id == row["id"]


def _created(stamp: Any) -> date | None:
    try:
        day = date.fromisoformat(str(stamp)[:10])
    except ValueError:
        return None
    return day if day > _UNRECORDED else None


def _texts(value: Any) -> list[str]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _pinned(revision: str | None) -> bool:
    return bool(revision and _COMMIT.fullmatch(revision))


def _explained(fetcher: Fetcher, refusal: RefusedError, model_id: str, revision: str | None) -> NotFoundError:
    code, message = refusal.headers.get("x-error-code"), refusal.headers.get("x-error-message", "").lower()
    has_token = bool(hub_token(fetcher.settings))
    named = "HF_TOKEN" if fetcher.settings.hf_token else "the token of `hf auth login`"
    token = f"check that {named} may read it" if has_token else "set HF_TOKEN or run `hf auth login`"
    if code == "GatedRepo":
        return GatedError(f"{model_id} is gated. Accept its terms at {HUB}/{model_id} and {token}.")
    if code == "RevisionNotFound":
        return NotFoundError(f"{model_id} has no revision {revision}. Check the branch, tag or commit.")
    if "disabled" in message:
        return NotFoundError(f"The Hub has disabled {model_id}.")
    if has_token and refusal.status == 401 and code is None:
        return NotFoundError(f"The Hub did not accept {named} for {model_id}. Check the spelling, and renew the token.")
    if refusal.status not in (401, 404):
        return NotFoundError(f"The Hub refused access to {model_id} ({refusal.status}). If it is private, {token}.")
    return NotFoundError(f"{model_id} was not found on the Hub. Check the spelling; if it is private, {token}.")
