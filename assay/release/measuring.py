"""Everything that code works out about a release before any model writes of it."""

from collections import Counter

from pydantic import BaseModel, ConfigDict

from assay.context import Context
from assay.evidence.dossier import Dossier
from assay.evidence.model import Claim
from assay.evidence.scores import table_of
from assay.release.anatomy import Anatomy, examine
from assay.release.ancestry import Ancestry, trace_ancestry
from assay.release.novelty import Candidate, find_techniques
from assay.release.scope import Scope
from assay.release.triangulation import Triangulation, triangulate


class Measures(BaseModel):
    model_config = ConfigDict(ser_json_inf_nan="constants")

    anatomy: Anatomy
    ancestry: Ancestry
    triangulation: Triangulation
    candidates: list[Candidate]

    @property
    def oddities(self) -> list[Claim]:
        """What does not add up. A context length that differs from the config's is common, so it comes last."""
        found = [*self.anatomy.oddities, *self.triangulation.oddities]
        return sorted(found, key=lambda claim: "calc.gap-context" in claim.evidence)

    def added_to(self, dossier: Dossier) -> Dossier:
        computed = [*self.anatomy.evidence, *self.ancestry.evidence, *self.triangulation.evidence]
        return dossier.extended(computed=computed, scores=self.triangulation.scores)

    def telling_scores(self, most: int) -> list[str]:
        """Ids of the computed sentences on benchmarks, the most telling first."""
        found = self.triangulation
        deltas = sorted(found.deltas, key=lambda d: (d.of_base, d.verdict not in ("gain", "loss"), -abs(d.change)))
        losses = [delta.evidence for delta in deltas if delta.gain < 0][:3]
        overall = [item.id for item in found.evidence if item.id not in {delta.evidence for delta in deltas}]
        return list(dict.fromkeys([*overall[: most // 3], *losses, *(delta.evidence for delta in deltas)]))[:most]

    def main_tables(self) -> list[str]:
        """Ids of the tables that score this model on the most benchmarks, a post-trained model's first."""
        own = [score for score in self.triangulation.published if score.whose == "own"]
        weights: Counter[str] = Counter()
        for table, _, base in dict.fromkeys((table_of(s), s.benchmark, "base" in s.setting.split(", ")) for s in own):
            weights[table] += 1 if base else 3
        chosen: list[str] = []
        for table, _ in weights.most_common():
            values = {score.value for score in own if table_of(score) == table}
            if len(values - {score.value for score in own if table_of(score) in chosen}) > len(values) / 2:
                chosen.append(table)
        return chosen


def measure(context: Context, scope: Scope, dossier: Dossier) -> Measures:
    return Measures(
        anatomy=examine(context, scope),
        ancestry=trace_ancestry(context, scope),
        triangulation=triangulate(dossier),
        candidates=find_techniques(dossier),
    )
