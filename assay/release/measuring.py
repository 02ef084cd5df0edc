"""Everything that code works out about a release before any model writes of it."""

from collections import Counter

from pydantic import BaseModel, ConfigDict

from assay.context import Context
from assay.evidence.dossier import Dossier
from assay.evidence.model import Claim
from assay.evidence.scores import table_of
from assay.release.anatomy import Anatomy, examine
from assay.release.ancestry import Ancestry, trace_ancestry
from assay.release.kinds import Profile, profile_release
from assay.release.novelty import Candidate, find_techniques
from assay.release.scope import Scope
from assay.release.triangulation import Quotes, Triangulation, triangulate
from assay.release.triangulation.statements import NEAREST, Statements

MOST_PAIRED = 3
MOST_RECORDS = 3
# From this ratio of parameters on, the predecessor is a model of another class.
DISTANT_SIZES = 4


class Measures(BaseModel):
    model_config = ConfigDict(ser_json_inf_nan="constants")

    anatomy: Anatomy
    ancestry: Ancestry
    triangulation: Triangulation
    candidates: list[Candidate]
    profile: Profile = Profile()

    @property
    def own_oddities(self) -> list[Claim]:
        """What does not add up about this model. A context length unlike the config's is common, so it comes last."""
        found = [*self.anatomy.oddities, *self.triangulation.oddities]
        return sorted(found, key=lambda claim: "calc.gap-context" in claim.evidence)

    @property
    def oddities(self) -> list[Claim]:
        return [*self.own_oddities, *self.triangulation.rival_oddities]

    def added_to(self, dossier: Dossier) -> Dossier:
        computed = [
            *self.anatomy.evidence,
            *self.ancestry.evidence,
            *self.triangulation.evidence,
            *self.profile.evidence,
        ]
        return dossier.extended(self.profile.holdings, computed=computed, scores=self.triangulation.scores)

    def against(self, records: list[str]) -> "Measures":
        """With only the rivals that have these records, in this order."""
        found = self.triangulation.model_copy(deep=True)
        by_record = {rival.evidence: rival for rival in found.rivals}
        stale = {NEAREST, *by_record, *(delta.evidence for rival in found.rivals for delta in rival.deltas)}
        found.evidence = [item for item in found.evidence if item.id not in stale]
        found.rivals = [by_record[name] for name in dict.fromkeys(records) if name in by_record]
        for rival in found.rivals:
            rival.nearest = False  # it leads by a judgment, and not by code's measure of distance
        Statements(found).rivals()
        return self.model_copy(update={"triangulation": found})

    def telling_scores(self, most: int) -> list[str]:
        """Ids of the computed sentences on benchmarks, the most telling first."""
        found = self.triangulation
        deltas = sorted(found.deltas, key=lambda d: (d.of_base, d.verdict not in ("gain", "loss"), -abs(d.change)))
        losses = [delta.evidence for delta in deltas if delta.gain < 0][:3]
        single = {delta.evidence for delta in [*deltas, *found.interim_deltas]}
        against_nearest = [delta for rival in found.rivals[:1] for delta in rival.deltas]
        single |= {each.evidence for each in against_nearest} | {each.evidence for each in found.rivals[MOST_RECORDS:]}
        overall = [item.id for item in found.evidence if item.id not in single]
        if found.distant_predecessor or not deltas:
            deltas = sorted(against_nearest, key=lambda delta: -abs(delta.relative_gain)) or deltas
        # The largest changes come each with the same score against the release in between.
        paired = [d for delta in deltas[:MOST_PAIRED] for d in (delta, found.interim_of(delta)) if d]
        changes = [delta.evidence for delta in [*paired, *deltas, *found.interim_deltas]]
        return list(dict.fromkeys([*overall[: most // 3], *losses, *changes]))[:most]

    def main_tables(self) -> list[str]:
        """Ids of the tables that score this model on the most benchmarks, a post-trained model's first, then the
        table of siblings."""
        own = [score for score in self.triangulation.published if score.whose == "own" and score.read_from != "text"]
        weights: Counter[str] = Counter()
        for table, _, base in dict.fromkeys((table_of(s), s.benchmark, "base" in s.setting) for s in own):
            weights[table] += 1 if base else 3
        chosen: list[str] = []
        for table, _ in weights.most_common():
            values = {score.value for score in own if table_of(score) == table}
            if len(values - {score.value for score in own if table_of(score) in chosen}) > len(values) / 2:
                chosen.append(table)
        return [*chosen, *filter(None, [self.triangulation.sibling_table])]


def size_ratio(anatomy: Anatomy, profile: Profile) -> float:
    """The larger of this model and its predecessor over the smaller. It is 1 where they cannot be compared."""
    now, before = anatomy.release.sizing.total, anatomy.predecessor.sizing.total if anatomy.predecessor else None
    return max(now / before, before / now) if now and before and "adapter" not in profile.kinds else 1


def measure(context: Context, scope: Scope, dossier: Dossier, quotes: Quotes | None = None) -> Measures:
    profile, anatomy = profile_release(context, scope, dossier, examine(context, scope, dossier))
    found = triangulate(dossier, quotes)
    found.distant_predecessor = size_ratio(anatomy, profile) >= DISTANT_SIZES
    return Measures(
        anatomy=anatomy,
        profile=profile,
        ancestry=trace_ancestry(context, scope),
        triangulation=found,
        candidates=find_techniques(dossier),
    )
