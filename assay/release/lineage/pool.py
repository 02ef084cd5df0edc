"""Gathers the repos among which a predecessor is sought."""

import re
from collections.abc import Iterable

from assay.documents.model import Document
from assay.errors import NotFoundError
from assay.release.lineage.kinship import Member, members, order, related
from assay.release.lineage.mentions import Mentions
from assay.release.lineage.ranking import continues
from assay.release.repos import Repo
from assay.sources import hub
from assay.sources.http import Fetcher
from assay.sources.hub import Listed
from assay.sources.model_ids import LOCAL, linked_model
from assay.sources.model_names import parse_name
from assay.threads import in_parallel

MOST_LOOKUPS = 6


class Pool:
    def __init__(self, fetcher: Fetcher, release: Repo) -> None:
        self._fetcher, self._release = fetcher, release
        self._repos: dict[str, Listed] = {}
        self._twin: str | None = None
        self.notes: list[str] = []

    def members(self) -> tuple[Member, list[Member]]:
        """The release, and the others. A quantised or downloaded copy stands where its original does."""
        original = self._original()
        others = [repo for key, repo in sorted(self._repos.items()) if key != original.id.lower()]
        first, *rest = members([original, *others])
        return first, rest

    def add_own(self, card: Document, mentions: Mentions) -> None:
        """The organisation's listing, the declared base, and the relatives that the card links or names."""
        if self._release.organisation == LOCAL:
            self._twin = _published_as(self._release, card)
        self.look_up(filter(None, [self._twin, *self._release.base_model]))
        organisation = self._original().organisation
        is_listed = organisation not in ("", LOCAL) and self._list(organisation)
        linked = filter(None, (linked_model(link.url) for link in card.links))
        named = [] if is_listed or organisation == LOCAL else [f"{organisation}/{name}" for name in mentions.compared]
        release, _ = self.members()
        self.look_up(
            other.repo.id
            for other in members([Listed(id=model_id) for model_id in [*linked, *named]])
            if other.is_release and order(other, release) in ("earlier", "unknown")
            if related(other, release) or mentions.of(other.repo.id) == "succeeds"
        )

    def add_foreign(self, mentions: Mentions) -> None:
        """Baselines of other organisations that the makers call a predecessor, or that bear the family's name."""
        release, _ = self.members()
        names = {
            name.lower(): name
            for name in mentions.compared
            if mentions.calls_predecessor(name) or continues(release, parse_name(name).words)
        }
        self.add(in_parallel(self._search, list(names.values())[:MOST_LOOKUPS]))

    def look_up(self, ids: Iterable[str]) -> None:
        unknown = {model_id.lower(): model_id for model_id in ids if model_id.lower() not in self._repos}
        self.add(in_parallel(self._info, list(unknown.values())[:MOST_LOOKUPS]))

    def _original(self) -> Listed:
        release = self._release
        if release.base_model and release.is_copy:
            return self._repos.get(release.base_model[0].lower()) or Listed(id=release.base_model[0])
        return self._repos.get((self._twin or "").lower(), release)

    def add(self, repos: Iterable[Listed | None]) -> None:
        self._repos |= {repo.id.lower(): repo for repo in repos if repo}

    def _list(self, organisation: str) -> bool:
        try:
            listing = hub.list_models(self._fetcher, author=organisation)
        except NotFoundError:
            self.notes.append(
                f"The Hub refused to list the models of {organisation}, so only those that the card names were "
                "considered as predecessors."
            )
            return False
        self.add(listing)
        return bool(listing)

    def _info(self, model_id: str) -> Listed | None:
        try:
            return hub.repo_info(self._fetcher, model_id)
        except NotFoundError:
            return None

    def _search(self, name: str) -> Listed | None:
        """Re-uploads share the name, so the most liked is taken for the original."""
        try:
            hits = hub.list_models(self._fetcher, search=name, most=20)
        except NotFoundError:
            return None
        return next((hit for hit in hits if hit.name.lower() == name.lower()), None)


def _published_as(local: Repo, card: Document) -> str | None:
    """The Hub id of a downloaded folder, if its card gives one with the folder's name, as usage examples do."""
    text = " ".join([*(link.url for link in card.links), *(passage.text for passage in card.passages)])
    own_id = rf"(?:(?<![\w./-])|(?<=huggingface\.co/))[A-Za-z0-9][\w-]*/{re.escape(local.name)}(?![\w-]|\.\w)"
    match = re.search(own_id, text, re.I | re.A)
    return match[0] if match else None
