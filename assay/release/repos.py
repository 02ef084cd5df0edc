"""A model's repo at one revision, with its card and config."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, Field, computed_field

from assay.documents.config import parse_config
from assay.documents.model import Document
from assay.documents.reader import read_document
from assay.errors import NotFoundError, UnreadableError
from assay.sources import hub
from assay.sources.addresses import HUB
from assay.sources.http import Fetcher
from assay.sources.local import files_in, folder_privacy, read_file
from assay.sources.model_ids import ModelRef, linked_model
from assay.sources.model_names import parse_name, printed_family
from assay.sources.privacy import Private
from assay.sources.source import Form, Source, keep_source
from assay.store.database import Store
from assay.threads import in_parallel

PIPELINE_INDEXES = ("model_index.json", "modular_model_index.json")
MODEL_CONFIGS = ("config.json", "params.json")
# A config.json beside a pipeline's index is a stub, or one component's.
CONFIG_FILES = (*PIPELINE_INDEXES, *MODEL_CONFIGS, "adapter_config.json")


class Repo(hub.RepoInfo):
    model_config = ConfigDict(ser_json_inf_nan="constants")  # configs hold bare `Infinity`

    folder: Path | None = None
    """Set for a local model, which has no revision."""
    card: Source | None = None
    config: Source | None = None
    config_file: str | None = None
    config_values: dict[str, Any] = Field(default_factory=dict)
    notes: list[str] = Field(default_factory=list)
    """What is missing from it or could not be read."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def family(self) -> str:
        return printed_family(self.id)

    @property
    def is_copy(self) -> bool:
        """Only under its base's name. The Hub also calls a fine-tune quantised if it holds such files."""
        ours = _name_words(self.id)
        bases = map(_name_words, self.base_model)
        same_name = not self.base_model or any(ours <= theirs or theirs <= ours for theirs in bases)
        return super().is_copy and same_name and self.base_relation in (None, "quantized")

    @property
    def is_pipeline(self) -> bool:
        return self.config_file in PIPELINE_INDEXES

    @property
    def describes_model(self) -> bool:
        """Whether its config is a model's own, and no pipeline index, adapter config or summary of a GGUF file."""
        return self.config_file in MODEL_CONFIGS

    @property
    def privacy(self) -> Private | None:
        return folder_privacy(self.id, self.folder) if self.folder else super().privacy

    def declare(self, fetcher: Fetcher) -> None:
        """Tells the run's guard whether this repo is private, and which models it cites by id."""
        linked = filter(None, (linked_model(link.url) for link in self.read_card(fetcher.store).links))
        # A draft card links the repo that its model will have.
        others = [model_id for model_id in linked if model_id.rpartition("/")[2].lower() != self.name.lower()]
        fetcher.guard.hold(self.privacy)
        fetcher.guard.cite([*self.base_model, *others, *([] if self.folder else [self.id])])

    def file_url(self, path: str) -> str:
        return f"file:{path}" if self.folder else hub.file_url(self.id, self.revision, path, "blob")

    def read_card(self, store: Store) -> Document:
        return read_document(store, self.card) if self.card else Document()


def pin_repo(fetcher: Fetcher, ref: ModelRef, *, allow_gated: bool = False) -> Repo:
    """With `allow_gated`, a file that is closed to us gives a note instead of an error."""
    repo = (
        _local(ref.id, ref.folder) if ref.folder else Repo(**hub.repo_info(fetcher, ref.id, ref.revision).model_dump())
    )

    def read(step: Callable[[Fetcher, Repo], None]) -> str:
        try:
            step(fetcher, repo)
        except (NotFoundError, UnreadableError) as error:
            # The user can mend a local file or accept a repo's terms, but cannot mend someone else's repo.
            if repo.folder or (isinstance(error, hub.GatedError) and not allow_gated):
                raise
            return str(error)
        return ""

    repo.notes = list(dict.fromkeys(filter(None, in_parallel(read, [_read_card, _read_config]))))
    if not repo.notes:
        repo.notes = [
            f"No {name} of {repo.id} was found." for name in ("card", "config") if getattr(repo, name) is None
        ]
    repo.declare(fetcher)
    return repo


def keep_config(fetcher: Fetcher, repo: Repo, path: str) -> tuple[Source, bytes]:
    return _keep(fetcher, repo, path, "config", path)


def _name_words(model_id: str) -> set[str]:
    name = parse_name(model_id)
    return set(name.words) - set(name.formats)


def _local(model_id: str, folder: Path) -> Repo:
    # A snapshot in the Hub's cache is made of links to blobs two folders up.
    within = folder.parents[1] if folder.parent.name == "snapshots" else folder
    files = {path.relative_to(folder).as_posix(): path.stat().st_size for path in files_in(folder, within)}
    return Repo(id=model_id, folder=folder, files=dict(files))


def _keep(fetcher: Fetcher, repo: Repo, path: str, form: Form, title: str) -> tuple[Source, bytes]:
    fields = {"url": repo.file_url(path), "title": f"{repo.id}: {title}", "revision": repo.revision}
    fields_of_hub = {"authors": (repo.organisation,), "published": repo.created, "private": repo.private}
    if repo.folder:
        content = read_file(repo.folder / path)
        return keep_source(fetcher.store, content, form=form, **fields), content
    fetched = hub.fetch_file(fetcher, repo.id, repo.revision, path)
    return fetcher.keep(fetched, form, **fields, **fields_of_hub), fetched.content


def _read_card(fetcher: Fetcher, repo: Repo) -> None:
    path = min((path for path in repo.files if path.lower() == "readme.md"), default=None)
    if path is None:
        return
    source, _ = _keep(fetcher, repo, path, "markdown", "model card")
    try:
        card = read_document(fetcher.store, source)
    except UnreadableError as error:
        raise UnreadableError(f"Cannot read {path} of {repo.id}. {error}") from None
    stated = card.front_matter
    repo.card = source if card.parts() or card.links else None
    repo.licence = hub.stated_licence(stated) or repo.licence
    repo.base_model = repo.base_model or hub.stated_models(stated.get("base_model"))
    repo.new_version = repo.new_version or next(iter(hub.stated_models(stated.get("new_version"))), None)
    if isinstance(stated.get("base_model_relation"), str):
        repo.base_relation = stated["base_model_relation"]
    if repo.pipeline_tag is None and isinstance(stated.get("pipeline_tag"), str):
        repo.pipeline_tag = stated["pipeline_tag"]


def _read_config(fetcher: Fetcher, repo: Repo) -> None:
    if path := next((path for path in CONFIG_FILES if path in repo.files), None):
        source, content = keep_config(fetcher, repo, path)
    elif repo.gguf:
        path = "GGUF metadata"
        content = json.dumps({key: value for key, value in repo.gguf.items() if key != "chat_template"}).encode()
        url = f"{HUB}/{repo.id}"
        source = keep_source(fetcher.store, content, url=url, form="config", title=f"{repo.id}: {path}")
    else:
        return
    try:
        repo.config_values = parse_config(content)
    except UnreadableError as error:
        raise UnreadableError(f"Cannot read {path} of {repo.id}. {error}") from None
    if repo.config_values:
        repo.config, repo.config_file = source, path
