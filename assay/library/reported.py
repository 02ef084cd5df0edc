"""A score together with who printed it and where, and which model it is about."""

from typing import Any, Literal

from pydantic import BaseModel

from assay.evidence.dossier import Dossier
from assay.evidence.model import Score
from assay.evidence.scores import Owners, conditions_of, parse_model, table_of
from assay.evidence.scores.owners import EXACT
from assay.sources.source import Source

Reporter = Literal["makers", "rival", "leaderboard"]
_STAGES = {"base", "chat"}


class Reported(BaseModel, frozen=True):
    score: Score
    model_id: str | None
    """Known where the score is of the release itself, or of its predecessor."""
    release: str
    """The model among whose evidence `score.evidence` is an id."""
    reported_by: str
    """The release whose card or paper prints it, or the leaderboard."""
    source: Source | None = None
    alias: str = ""
    place: str = ""
    cell: str = ""
    """With its row and column headers. For a score in running text, the passage."""
    origin: str
    """The same for one table in one source, whichever report read it."""

    @property
    def link(self) -> str:
        return self.source.link if self.source else ""

    @property
    def locator(self) -> str:
        """Its place within its source."""
        return self.score.evidence.removeprefix(f"{self.alias}.")

    @property
    def reporter(self) -> Reporter:
        if self.score.independent:
            return "leaderboard"
        return "rival" if self.score.whose == "baseline" else "makers"

    @property
    def is_own(self) -> bool:
        """Printed by the makers with this very release."""
        return self.score.whose == "own" and not self.score.independent

    @property
    def model_key(self) -> str:
        return model_key(self.model_id or self.score.model)

    def is_about(self, model_id: str) -> bool:
        """Only where the name leaves no doubt: `Acme-2` may be either of `Acme-2-Base` and `Acme-2-Instruct`."""
        if self.model_id:
            return self.model_id.lower() == model_id.lower()
        if self.model_key != model_key(model_id):
            return False
        tags, printed = set(parse_model(model_id).tags), set(parse_model(self.score.model).tags)
        if stage := _STAGES & tags:
            # `Acme-2 Thinking` may be a sibling of `Acme-2-Instruct`, and not a mode of it.
            is_another_edition = printed - tags and not printed & stage
            same_stage = conditions_of(self.score).facets.get("stage") in stage and not is_another_edition
        else:
            same_stage = _STAGES.isdisjoint(printed)
        return same_stage and Owners(Dossier(model_id=model_id)).fit(self.score.model, model_id) == EXACT


def model_key(name: str) -> str:
    """What a Hub id shares with the names that tables print for it. Several editions of a model may share it too."""
    parsed = parse_model(name)
    return " ".join(["".join(parsed.words), *parsed.sizes[:1]])


def reported_in(metadata: dict[str, Any], dossier: Dossier | None) -> list[Reported]:
    """The scores that a release's metadata publishes. Without the dossier, their places are not known."""
    release = metadata["model_id"]
    ids = {"own": release, "predecessor": metadata.get("predecessor")}
    read = {(score.evidence, score.benchmark, score.model): score for score in dossier.scores} if dossier else {}
    found = []
    for row in metadata.get("scores", []):
        if row["whose"] == "experiment":
            continue
        score = read.get((row["evidence"], row["benchmark"], row["model"]))
        score = (score or _from_row(row)).model_copy(update={"whose": row["whose"]})
        fields: dict[str, Any] = {"reported_by": "a leaderboard" if score.independent else release}
        fields |= {"origin": f"{release} {table_of(score)}"} | (_whereabouts(score, dossier) if dossier else {})
        found.append(Reported(score=score, model_id=ids.get(score.whose), release=release, **fields))
    return found


def _from_row(row: dict[str, Any]) -> Score:
    stated = {name: value for name, value in row.items() if value is not None}
    return Score.model_validate(stated | {"printed_value": f"{row['value']:g}"})


def _whereabouts(score: Score, dossier: Dossier) -> dict[str, Any]:
    item = dossier.evidence.get(score.evidence)
    holding = dossier.holding(item.source) if item else None
    if item is None or holding is None:
        return {}
    title = holding.source.title or holding.document.title or holding.alias
    return {
        "source": holding.source.model_copy(update={"title": title, "authors": ()}),
        "alias": holding.alias,
        "place": item.place,
        "cell": item.text,
        "origin": holding.source.sha256 + table_of(score).removeprefix(holding.alias),
        **({"reported_by": title} if score.independent else {}),
    }
