"""The release as each kind's unit sees it, and the profile that they fill in."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from assay.context import Context
from assay.documents.config import flatten, parse_config
from assay.documents.model import Document
from assay.documents.reader import read_document
from assay.errors import FetchError, NotFoundError, UnreadableError
from assay.evidence.dossier import Dossier, Holding
from assay.evidence.inline import plain
from assay.evidence.model import computed
from assay.evidence.report import Entry
from assay.release.anatomy import Anatomy
from assay.release.anatomy.wording import slug
from assay.release.kinds.model import Profile
from assay.release.repos import Repo, keep_config, pin_repo
from assay.release.scope import Scope
from assay.sources.model_ids import ModelRef

UNREADABLE = (FetchError, NotFoundError, UnreadableError)


@dataclass(frozen=True)
class ConfigFile:
    alias: str
    values: dict[str, Any]

    def count(self, key: str) -> int | None:
        """A positive whole number under a dotted key."""
        value = flatten(self.values).get(key)
        return value if type(value) is int and value > 0 else None

    def cite(self, *keys: str) -> list[str]:
        written = flatten(self.values)
        return [f"{self.alias}.{key}" for key in keys if key in written]


@dataclass
class Study:
    context: Context
    scope: Scope
    dossier: Dossier
    anatomy: Anatomy
    profile: Profile = field(default_factory=Profile)

    @property
    def repo(self) -> Repo:
        return self.scope.release

    @property
    def config(self) -> ConfigFile:
        return ConfigFile("config", self.repo.config_values)

    @cached_property
    def card(self) -> Document:
        return self.repo.read_card(self.context.store)

    @cached_property
    def base(self) -> Repo | None:
        """The one model that the release declares it was made from, if that can be opened."""
        if len(self.repo.base_model) != 1:
            return None
        if (before := self.scope.predecessor) and before.id.lower() == self.repo.base_model[0].lower():
            return before
        try:
            return pin_repo(self.context.fetcher, ModelRef(self.repo.base_model[0]), allow_gated=True)
        except UNREADABLE as error:
            self.profile.gaps.append(f"The base model could not be opened. {error}")
            return None

    def read_config(self, path: str, *, previous: bool = False) -> ConfigFile | None:
        """A further config file of the release, or of its predecessor, as evidence. None: absent or unreadable."""
        repo = self.scope.predecessor if previous else self.repo
        if repo is None or path not in repo.files:
            return None
        try:
            source, content = keep_config(self.context.fetcher, repo, path)
            values, document = parse_config(content), read_document(self.context.store, source)
        except UNREADABLE as error:
            self.profile.gaps.append(f"{path} of {repo.id} could not be read. {error}")
            return None
        alias = "prev-" * previous + slug(path.removesuffix(".json"))
        self.profile.holdings.append(
            Holding(alias=alias, role="config", subject=repo.id, source=source, document=document)
        )
        return ConfigFile(alias, values)

    def state(self, name: str, sentence: str, inputs: list[str] | None = None, formula: str = "") -> str:
        """Makes a sentence evidence, which also puts it in the notes. Returns its id."""
        item = computed(name, sentence, inputs=tuple(inputs or ()), formula=formula)
        self.profile.evidence.append(item)
        return item.id

    def row(self, label: str, text: str, inputs: list[str] | None = None, formula: str = "") -> None:
        """A row of the first page that code worked out."""
        sentence = f"{label} of {self.repo.name}: {plain(text)}."
        self.profile.rows[label] = Entry(
            text=text, evidence=[self.state(f"kind-{slug(label)}", sentence, inputs, formula)]
        )
