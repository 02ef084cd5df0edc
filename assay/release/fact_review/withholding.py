"""Takes what the reviewer rejected, and all that was computed from it, out of a report and its metadata."""

from collections.abc import Iterable
from typing import Any

from assay.evidence.dossier import Dossier
from assay.evidence.model import Check, Claim
from assay.evidence.prose import AuditRow, Draft
from assay.evidence.report import Block, Bullets, Grid, Notice, Paragraph, Picture, ReportSection, cited_by
from assay.release.anatomy.outline import SUMMARY_FIELDS
from assay.release.fact_review.model import FactReview, Statement, Verdict
from assay.release.fact_review.statements import drawing_text, grounds_of, row_texts
from assay.release.gates import VERIFICATION
from assay.release.synthesis.notes import Notes, Technique
from assay.release.triangulation.wording import listed

EMPTIED = "What stood here was withheld after review."
RESTS_ON_WITHHELD = "It rests on a statement that was withheld."
RESTATE = "Make its point without {}, from the sources' own figures."
MOST_NAMED = 6
# The fields of metadata.json that restate a computed value, by how the value's id starts.
FIELDS = {
    "calc.parameters": ("parameters.total", "parameters.basis", "parameter_components"),
    "calc.active-parameters": ("parameters.active",),
    "calc.kv-": ("kv_cache",),
    **{f"calc.shape-{row}": tuple(f"architecture.{name}" for name in names) for row, names in SUMMARY_FIELDS.items()},
    "calc.context": ("architecture.max_positions", "context"),
    "calc.weights": ("weights", "weight_bytes_by_precision"),
    "calc.gpus": ("gpus", "memory_bytes", "memory_context"),
    "calc.hub-created": ("released",),
    "calc.config-diff": ("novelty.vs_predecessor.config_diff",),
    "calc.lineage": ("predecessor", "novelty.vs_predecessor.model"),
    "calc.hub-licence": ("license",),
}


class Withholding:
    def __init__(self, review: FactReview, dossier: Dossier, techniques: Iterable[Technique]) -> None:
        self._review, self._dossier = review, dossier
        self._rejected = [verdict for verdict in review.verdicts if verdict.outcome == "withheld"]
        self._texts = {verdict.statement.text for verdict in self._rejected}
        at_fault = {name for verdict in self._rejected for name in self._at_fault(verdict)}
        # A card often reprints the paper's table.
        figures = {(s.benchmark, s.whose, s.value) for s in dossier.scores if s.evidence in at_fault}
        self._scores = {s.evidence for s in dossier.scores if (s.benchmark, s.whose, s.value) in figures}
        # A passage or a key is not made wrong by being misread, so only readings are withheld.
        misread = self._scores | (at_fault & {item.id for item in dossier.computed})
        self._ids = {item.id for item in dossier.computed if not misread.isdisjoint(grounds_of([item.id], dossier))}
        techniques = list(techniques)
        self._techniques = [t for verdict in self._rejected for t in _miscalled(verdict, techniques)]

    def dossier(self) -> Dossier:
        whole = self._dossier
        return Dossier(
            model_id=whole.model_id,
            predecessor_id=whole.predecessor_id,
            holdings=whole.holdings,
            computed=[item for item in whole.computed if item.id not in self._ids],
            scores=[score for score in whole.scores if score.evidence not in self._scores],
        )

    def sections(self, sections: Iterable[ReportSection]) -> list[ReportSection]:
        """What is printed unreviewed is owned up to: under the panel if all is, else with how the report was verified.

        What is withheld misleads nobody, so only the audit tells of it.
        """
        in_panel = len(self._review.statements("not reviewed")) == len(self._review.verdicts)
        kept = []
        for section in sections:
            blocks: list[Block] = []
            for block in section.blocks:
                blocks += filter(None, [self._block(block)])
                blocks += self._notices() if in_panel and isinstance(block, Grid) and block.layout == "facts" else []
            blocks += self._notices() if not in_panel and section.title == VERIFICATION else []
            emptied = section.blocks and not blocks and section.level == 1
            kept.append(section.model_copy(update={"blocks": [Notice(text=EMPTIED)] if emptied else blocks}))
        return kept

    def draft(self, draft: Draft) -> Draft:
        """With the sentences that cite a withheld value marked as failed, and why, for their repair."""
        draft = draft.model_copy(deep=True)
        for line in draft.lines():
            if withheld := [name for name in line.claim.cited if name in self._ids]:
                grounds = grounds_of(withheld, self._dossier)
                why = next((v.reason for v in self._rejected if not {*grounds}.isdisjoint(self._at_fault(v))), "")
                reason = f"{RESTS_ON_WITHHELD} {why} {RESTATE.format(listed(withheld))}"
                line.check = Check(verdict="unsupported", reason=reason, evidence=grounds)
        return draft

    def notes(self, notes: Notes) -> Notes:
        """Without the techniques that are withheld, and their summaries."""
        summarised = zip(notes.new, notes.summaries.paragraphs, strict=False)
        paragraphs = [paragraph for technique, paragraph in summarised if technique not in self._techniques]
        techniques = [technique for technique in notes.techniques if technique not in self._techniques]
        summaries = notes.summaries.model_copy(update={"paragraphs": paragraphs})
        return notes.model_copy(update={"techniques": techniques, "summaries": summaries})

    def audited(self, row: AuditRow) -> AuditRow:
        """A written sentence goes with the value that it cites, and with the technique that it teaches."""
        gone = not self._ids.isdisjoint(row.evidence) or any(row.section == t.key for t in self._techniques)
        removed = {"outcome": "removed", "reason": RESTS_ON_WITHHELD}
        return row.model_copy(update=removed) if gone and row.outcome == "published" else row

    def metadata(self, metadata: dict[str, Any]) -> dict[str, Any]:
        kept: dict[str, Any] = _without(metadata, {self._dossier.evidence[name].text for name in self._ids})
        for start, paths in FIELDS.items():
            for path in paths if any(name.startswith(start) for name in self._ids) else ():
                _blank(kept, path.split("."))
        kept["scores"] = [row for row in kept["scores"] if row["evidence"] not in self._scores]
        kept["conflicts"] = [
            conflict
            for conflict in kept["conflicts"]
            if self._scores.isdisjoint(side["evidence"] for side in conflict["values"])
        ]
        return kept

    def audit(self) -> dict[str, Any]:
        statements = [
            {"text": v.statement.text, "evidence": v.statement.evidence, "outcome": v.outcome, "reason": v.reason}
            for v in self._review.verdicts
        ]
        values = [{"id": item.id, "text": item.text} for item in self._dossier.computed if item.id in self._ids]
        return {"computed_statements": statements, "withheld_values": values}

    def _notices(self) -> list[Notice]:
        texts = []
        unseen = self._review.statements("not reviewed")
        if unseen and len(unseen) == len(self._review.verdicts):
            texts.append("The panel above, the architecture and the comparisons of scores were not reviewed.")
        elif unseen:
            texts.append(f"Computed by code and not reviewed: {_labels(unseen)}.")
        return [Notice(text=text, tone="warning") for text in texts]

    def _at_fault(self, verdict: Verdict) -> list[str]:
        """The values that the reviewer pointed at, with the two scores of a difference. A count can be off though
        its scores are right, and each of those that is printed has a verdict of its own.

        Failing those, all that the statement cites, and what that was computed from, short of what was accepted.
        """
        evidence = self._dossier.evidence
        suspects = [name for name in verdict.wrong if evidence[name].kind in ("computed", "cell")]
        if any(evidence[name].kind == "cell" for name in suspects):
            return suspects
        if suspects:
            pairs = [evidence[name].inputs for name in suspects if len(evidence[name].inputs) <= 2]
            inputs = [evidence[each] for pair in pairs for each in pair if each in evidence]
            return [*suspects, *(item.id for item in inputs if item.kind == "cell")]
        # Each part of a drawing is also a row, which has a verdict of its own.
        if verdict.only_wording or verdict.statement.form == "drawing":
            return []
        accepted = {name for statement in self._review.statements("accepted") for name in statement.evidence}
        suspects = [name for name in verdict.statement.evidence if name in evidence]
        for name in suspects:  # it grows as it is read
            suspects += [
                each for each in evidence[name].inputs if each in evidence and each not in {*accepted, *suspects}
            ]
        return suspects

    def _block(self, block: Block) -> Block | None:
        match block:
            case Paragraph():
                return Paragraph(claims=claims) if (claims := self._claims(block.claims)) else None
            case Bullets():
                items = list(filter(None, map(self._claims, block.items)))
                return Bullets(items=items) if items else None
            case Grid():
                return self._grid(block)
            case Picture(svg=svg) if svg and self._texts and drawing_text(block) in self._texts:
                return None
        return block if self._ids.isdisjoint(cited_by(block)) else None

    def _panel_labels(self) -> set[str]:
        """The rejected rows of the panel, and those that pick from a tally of scores that is withheld.

        They go by label, since a row on techniques is worded afresh once one of them is gone.
        """
        tallied = {each for name in self._ids for each in self._dossier.evidence[name].inputs}
        return {
            verdict.statement.label
            for verdict in self._review.verdicts
            if verdict.statement.form == "panel row"
            and (
                verdict.outcome == "withheld"
                or (verdict.statement.subject == "its scores" and not tallied.isdisjoint(verdict.statement.evidence))
            )
        }

    def _claims(self, claims: list[Claim]) -> list[Claim]:
        return [claim for claim in claims if self._ids.isdisjoint(claim.evidence)]

    def _grid(self, grid: Grid) -> Grid | None:
        if not self._ids.isdisjoint(grid.evidence):
            return None
        labels = self._panel_labels()
        # The makers' own tables stay as printed.
        is_copied = any(item.kind == "table" for item in map(self._dossier.evidence.get, grid.evidence) if item)
        withheld = self._ids if is_copied else self._ids | self._scores
        rows = [
            row
            for row, text in row_texts(grid)
            if not (row[0].text in labels if grid.layout == "facts" else text in self._texts)
            and withheld.isdisjoint(name for entry in row for name in entry.evidence)
        ]
        if len(rows) == len(grid.rows):
            return grid
        # A title goes with the last of the rows below it.
        rows = [row for row, below in zip(rows, [*rows[1:], []], strict=False) if len(row) > 1 or len(below) > 1]
        return grid.model_copy(update={"rows": rows}) if rows else None


def _miscalled(verdict: Verdict, techniques: list[Technique]) -> list[Technique]:
    """Of those that a rejected row calls new or inherited, the ones that the reviewer pointed at, or else all."""

    def cites(names: list[str], technique: Technique) -> bool:
        return not {*technique.evidence[:1], *technique.inherited_by[:1]}.isdisjoint(names)

    named = [t for t in techniques if t.title in verdict.statement.text and cites(verdict.statement.evidence, t)]
    if verdict.wrong or verdict.only_wording:
        return [technique for technique in named if cites(verdict.wrong, technique)]
    return [technique for technique in named if technique.mention.search(verdict.reason)] or named


def _labels(statements: list[Statement]) -> str:
    labels = list(dict.fromkeys(statement.label for statement in statements))
    left_out = len(labels[MOST_NAMED:])
    return listed([*labels[:MOST_NAMED], f"{left_out} more"] if left_out else labels)


def _without(value: Any, sentences: set[str]) -> Any:
    """A copy in which no list holds any of the sentences."""
    if isinstance(value, dict):
        return {key: _without(each, sentences) for key, each in value.items()}
    if isinstance(value, list):
        return [_without(each, sentences) for each in value if not (isinstance(each, str) and each in sentences)]
    return value


def _blank(holder: dict[str, Any], path: list[str]) -> None:
    name, *rest = path
    if rest:
        _blank(holder[name] or {}, rest)
    elif name in holder:
        holder[name] = None
