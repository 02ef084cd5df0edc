"""Decides which techniques are new. The analyst judges, and code vetoes on the predecessor's use."""

from collections.abc import Sequence

from pydantic import BaseModel

from assay.evidence.dossier import Dossier
from assay.evidence.editor import Editor
from assay.evidence.prose import Sentence, WrittenParagraph, known_ids
from assay.release.gates import names_one_of
from assay.release.measuring import Measures
from assay.release.novelty import Candidate, Vetoes
from assay.release.novelty.model import Area
from assay.release.synthesis.notes import Notes, Status, Technique

MOST_NEW = 8  # each gets a section of its own, at about 10,000 tokens of the strong model
LONGEST_NAME = 9
EMPTY_WORDS = {"native", "scaling", "weights", "quantization", "quantisation", "strategy", "mechanism", "method"}
NEW_PURPOSE = " Yet this release features it: if it serves a new purpose here, list that use as a technique of its own."


class Judged(BaseModel):
    name: str
    acronym: str = ""
    status: Status
    textbook: bool = False
    area: Area
    summary: Sentence
    evidence: list[str] = []
    builds_on: list[str] = []
    questions: list[str] = []


def techniques_by_rule(measures: Measures) -> Notes:
    kept = [candidate for candidate in measures.candidates if candidate.is_new or candidate.status == "inherited"]
    techniques = [_dated(_from_rule(candidate), measures) for candidate in kept]
    old = [technique for technique in techniques if technique.status == "inherited"]
    return Notes(techniques=[*[technique for technique in techniques if _is_new(technique, old)][:MOST_NEW], *old])


def judged_techniques(editor: Editor, measures: Measures, judgments: Sequence[Judged]) -> Notes:
    """Falls back to the rules if the model named nothing that the sources bear out."""
    by_rule = techniques_by_rule(measures)
    vetoes = Vetoes(editor.dossier)
    pairs: dict[str, tuple[Technique, Judged]] = {}
    for judged in judgments:
        if technique := _borne_out(editor, vetoes, measures.candidates, judged):
            pairs.setdefault(technique.key, (_dated(technique, measures), judged))
    if judgments and not pairs:
        remark = "Novelty was decided by rule: none of the techniques that the model named is in the sources."
        return by_rule.model_copy(update={"remarks": [remark]})
    old = [technique for technique, _ in pairs.values() if technique.status == "inherited"]
    named = [technique for technique, _ in pairs.values()]
    for technique in (t for t in by_rule.inherited if not any(_same(t.names, other.names) for other in named)):
        if twin := next((other for other in old if _say_the_same(other.name, technique.name)), None):
            twin.aliases += technique.names
            twin.introduced_in = twin.introduced_in or technique.introduced_in
            twin.inherited_by = twin.inherited_by or technique.inherited_by
        else:
            old.append(technique)
    new = [pair for pair in pairs.values() if _is_new(pair[0], old)][:MOST_NEW]
    summaries = editor.draft("novelty", [WrittenParagraph(sentences=[judged.summary]) for _, judged in new])
    return Notes(techniques=[*(technique for technique, _ in new), *old], summaries=summaries)


def _say_the_same(name: str, other: str) -> bool:
    """Whether two names differ only in words that name nothing, as "YaRN scaling" and "YaRN" do."""
    first, second = ({word for word in text.casefold().split() if word not in EMPTY_WORDS} for text in (name, other))
    return bool(first) and first == second


def _is_new(technique: Technique, old: list[Technique]) -> bool:
    """One that also goes by an inherited name would fail the novelty gate, which no fallback of its prose mends."""
    return technique.status != "inherited" and not any(names_one_of(technique.title, other.names) for other in old)


def candidate_lines(measures: Measures) -> list[str]:
    """What the rules found, for the model that judges."""
    return [_candidate_line(candidate) for candidate in measures.candidates]


def _candidate_line(candidate: Candidate) -> str:
    ids = "".join(f" [{name}]" for name in [*candidate.evidence[:2], *candidate.status_evidence[:1]])
    doubt = NEW_PURPOSE if candidate.status == "inherited" and candidate.featured else ""
    return f"- {candidate.title}: by rule {candidate.status}. {candidate.reason}{doubt}{ids}"


def _borne_out(editor: Editor, vetoes: Vetoes, candidates: list[Candidate], judged: Judged) -> Technique | None:
    name, acronym = " ".join(judged.name.replace(" - ", ", ").split()), judged.acronym.strip()
    dossier, labels = editor.dossier, editor.checker.check_label
    evidence = known_ids(dossier, [*judged.evidence, *judged.summary.evidence])
    if not name or len(name.split()) > LONGEST_NAME or not evidence or not labels(name).publishable:
        return None
    if acronym and (len(acronym.split()) > 2 or not labels(f"{name} ({acronym})").publishable):
        acronym = ""
    known = next((c for c in candidates if _same([name, acronym], [c.name, c.acronym, *c.aliases])), None)
    technique = Technique(
        name=name[0].upper() + name[1:] if name.split()[0].islower() else name,
        acronym=acronym or (known.acronym if known else ""),
        parts=known.parts if known else [],
        aliases=[known.name, *known.aliases] if known else [],
        status=judged.status,
        area=judged.area,
        is_textbook=judged.textbook and judged.status == "adopted",
        builds_on=[
            work for work in judged.builds_on[:4] if len(work.split()) <= LONGEST_NAME and _named(dossier, work)
        ],
    )
    if veto := vetoes.against(name, technique.names[1:]):
        if judged.status != "inherited" and (veto.status == "standard" or not veto.firm):
            return None  # not shown to be new, nor to be inherited
        technique.status, technique.introduced_in, technique.inherited_by = (
            "inherited",
            veto.introduced_in,
            veto.evidence,
        )
    own = [holding.alias for holding in dossier.about(dossier.model_id)]
    searches = [] if technique.status == "inherited" else [technique.title, *judged.questions[:3]]
    found = [item.id for search in searches for item in editor.lookup.search(search, limit=3, within=own)]
    technique.evidence = list(dict.fromkeys([*evidence, *(known.evidence[:3] if known else []), *found]))
    return technique


def _named(dossier: Dossier, work: str) -> bool:
    spelled = work.split(" (")[0].casefold()
    return bool(spelled) and any(spelled in item.text.casefold() for item in dossier.evidence.values())


def _from_rule(candidate: Candidate) -> Technique:
    shared = {"name", "acronym", "status", "basis", "area", "evidence", "introduced_in"}
    fields = candidate.model_dump(include=shared, exclude_none=True)
    inherited_by = [] if candidate.is_new else candidate.status_evidence
    return Technique(**fields, aliases=candidate.aliases, parts=candidate.parts, inherited_by=inherited_by)


def _dated(technique: Technique, measures: Measures) -> Technique:
    """The family's earlier configs may show an inherited technique before the predecessor's does."""
    earlier = (m for m in measures.ancestry.mechanisms if _same([technique.name, technique.acronym], m.names))
    predecessor = measures.anatomy.predecessor
    mechanism = next(earlier, None)
    if mechanism and technique.status == "inherited" and predecessor:
        known = (measures.anatomy.release.sizing.model_id, predecessor.sizing.model_id)
        if mechanism.since not in known:
            technique.introduced_in = mechanism.since
            technique.inherited_by.insert(0, mechanism.evidence)
    return technique


def _same(first: list[str], second: list[str]) -> bool:
    def keys(names: list[str]) -> set[str]:
        return {"".join(filter(str.isalnum, name.casefold())) for name in names} - {""}

    return bool(keys(first) & keys(second))
