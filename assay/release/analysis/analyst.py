"""Has the strong model investigate the release as a whole, and checks what it comes back with."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from pydantic import BaseModel, Field

from assay.context import Context
from assay.errors import FetchError, NotFoundError, ReplyError, UnreadableError
from assay.evidence.checker.words import flatten
from assay.evidence.dossier import Dossier, Holding
from assay.evidence.editor import Editor
from assay.evidence.model import Claim
from assay.evidence.prose import Draft, DraftParagraph, Sentence, known_ids
from assay.release.analysis.briefing import briefing
from assay.release.analysis.model import VERDICTS, Analysis, Finding, Kind, Ruling, Verdict
from assay.release.analysis.modelling import modelling_holdings
from assay.release.analysis.tools import AnalystTools, reading_tools
from assay.release.measuring import Measures
from assay.release.options import Mode
from assay.release.repos import Repo
from assay.release.retrieval.briefs import Brief
from assay.release.synthesis.notes import Notes, gathered_groups
from assay.release.synthesis.techniques import Judged, judged_techniques, techniques_by_rule
from assay.reports.investigation import Inquiring, Investigation, Tool
from assay.reports.look_ups import figure_tool

# A round sends the whole prompt again, so the room goes to a full briefing and not to more rounds.
ROUNDS = 1
FIRST_TOKENS, MOST_TOKENS = 47_000, 56_000
FEWEST_TOKENS = 6_000  # in a small window, the briefing comes before room for look-ups
SCHEMA_TOKENS = 900  # the reply's schema and the list of tools are larger than the gateway allows for
MOST_POINTS, MOST_VERDICTS, MOST_FINDINGS = 4, 6, 20
SHORTEST_QUOTE, LONGEST_QUOTE = 3, 45  # words, or for the shortest in Chinese, five characters each


class Point(BaseModel):
    sentences: list[Sentence]
    section: str
    share: int


class Weighed(BaseModel):
    quote: str
    evidence: str
    reasons: list[Sentence]
    ruling: Ruling


class Noticed(BaseModel):
    kind: Kind
    section: str
    sentences: list[Sentence]


class Report(Inquiring):
    """The thesis comes last, so that it is written with the rest in view."""

    techniques: list[Judged] = Field(default_factory=list)
    records: list[str] | None = None
    verdicts: list[Weighed] = Field(default_factory=list)
    findings: list[Noticed] = Field(default_factory=list)
    thesis: list[Point] = Field(default_factory=list)


@dataclass(frozen=True)
class Release:
    """All that is known of it before the analysis."""

    repo: Repo
    measures: Measures
    briefs: Sequence[Brief]
    mode: Mode


def analysis_by_rule(release: Release, error: str = "") -> Analysis:
    """The readers' findings as they are, and what the makers put forward as new."""
    remarks = [f"No model analysed the release, and novelty was decided by rule. {error}"] * bool(error)
    notes = techniques_by_rule(release.measures)
    return Analysis(notes=notes.model_copy(update={"groups": gathered_groups(release.briefs), "remarks": remarks}))


def analyse(context: Context, editor: Editor, release: Release) -> Analysis:
    """Falls back to the rules if the model gives nothing usable."""
    gateway, dossier = editor.gateway, editor.dossier
    tools = AnalystTools(dossier, _code(context, release))
    rounds = 0 if release.mode is Mode.QUICK else ROUNDS
    room = min(MOST_TOKENS, gateway.room("strong") - SCHEMA_TOKENS)
    first = room * FIRST_TOKENS // MOST_TOKENS if rounds else min(room, FIRST_TOKENS)
    messages, given = briefing(dossier, release.measures, release.briefs, max(first, min(room, FEWEST_TOKENS)))
    offered, seen = [*_reading(context, editor), *tools.offered()], {item.id: item for item in given}
    try:
        report = Investigation(gateway, offered, rounds, most_tokens=room, seen=seen).ask(messages, Report, "analyse")
    except ReplyError as error:
        return analysis_by_rule(release, str(error))
    if not (report.techniques or report.thesis):
        return analysis_by_rule(release, "The model gave no conclusions.")
    analysis = Analysis(notes=Notes(), holdings=[*tools.code_read.values()], tallies=[*tools.tallies.values()])
    if analysis.holdings or analysis.tallies:
        editor = Editor(gateway, analysis.added_to(dossier))
    analysis.notes = judged_techniques(editor, release.measures, report.techniques)
    analysis.notes.groups = gathered_groups(release.briefs)
    analysis.records = report.records and known_ids(dossier, report.records)
    analysis.findings = _findings(editor, analysis.notes, report)
    analysis.verdicts, analysis.reasons = _verdicts(editor, report.verdicts)
    return analysis


def _code(context: Context, release: Release) -> list[Holding]:
    if release.mode.includes(Mode.DEEP):
        with suppress(FetchError, NotFoundError, UnreadableError):  # the comparison of code and paper tells of it
            return modelling_holdings(context, release.repo)
    return []


def _reading(context: Context, editor: Editor) -> list[Tool]:
    figures = [figure_tool(context.store, editor.dossier)] if editor.gateway.sees_images("strong") else []
    return [*reading_tools(editor), *figures]


def _findings(editor: Editor, notes: Notes, report: Report) -> list[Finding]:
    keys = {flatten(name): technique.key for technique in notes.new for name in [technique.title, *technique.names]}

    def checked(kind: Kind, section: str, sentences: list[Sentence], share: int = 0) -> Finding:
        part = keys.get(flatten(section), section.strip().lower())
        return Finding(kind=kind, part=part, lines=editor.lines(sentences), share=share)

    thesis = [checked("thesis", p.section, p.sentences, max(p.share, 1)) for p in report.thesis[:MOST_POINTS]]
    others = [checked(found.kind, found.section, found.sentences) for found in report.findings[:MOST_FINDINGS]]
    return [finding for finding in [*thesis, *others] if finding.lines]


def _verdicts(editor: Editor, weighed: list[Weighed]) -> tuple[list[Verdict], Draft]:
    verdicts: list[Verdict] = []
    reasons = Draft(key=VERDICTS)
    for each in weighed:
        quote = " ".join(each.quote.split()).strip('“”". ')
        place = _place_of(editor.dossier, quote, each.evidence)
        if place and each.reasons and len(verdicts) < MOST_VERDICTS and all(quote != v.quote for v in verdicts):
            verdicts.append(Verdict(quote=quote, evidence=place, ruling=each.ruling))
            ruling = editor.checker.bind_to_cited(
                Claim(text=verdicts[-1].statement, evidence=[place], grade="inferred")
            )
            reasons.paragraphs.append(DraftParagraph(lines=[*editor.checked([ruling]), *editor.lines(each.reasons)]))
    return verdicts, reasons


def _place_of(dossier: Dossier, quote: str, cited: str) -> str | None:
    """Where the makers wrote these very words, at the cited place if it has them."""
    if max(len(quote.split()), len(quote) // 5) < SHORTEST_QUOTE or len(quote.split()) > LONGEST_QUOTE:
        return None
    own = {holding.alias for holding in dossier.about(dossier.model_id)}
    items = (dossier.evidence[name] for name in [*known_ids(dossier, [cited]), *dossier.evidence])
    return next(
        (i.id for i in items if i.source in own and quote.casefold() in " ".join(i.text.casefold().split())), None
    )
