"""Has the strong model write one part of the report. It sees notes and evidence, never a whole source."""

from collections.abc import Sequence

from assay.evidence.dossier import Dossier
from assay.evidence.editor import Editor
from assay.evidence.excerpts import noted
from assay.evidence.lookup import listing, selected, shown
from assay.evidence.model import Evidence
from assay.evidence.prose import RULES, Draft, subject_line
from assay.llm.messages import estimate_tokens, fitting
from assay.llm.prompts import Prompt
from assay.release.measuring import Measures
from assay.release.retrieval.briefs import Fact
from assay.release.synthesis.notes import Notes, Technique
from assay.release.writing.parts import SUMMARY, Part

PROMPT = Prompt("assay.release", "write", "rules", "subject", "outline", "notes", "evidence", "task")
NOTES_TOKENS = 3_200
COMPUTED_TOKENS = 1_700
NEIGHBOURS = 2  # parts on either side of a passage that may be its equation or figure


def write_part(
    editor: Editor, part: Part, outline: Sequence[Part], notes: Notes, measures: Measures, origins: dict[str, str]
) -> Draft:
    dossier = editor.dossier
    fixed = {
        "rules": RULES,
        "subject": subject_line(dossier),
        "outline": "; ".join(other.title for other in outline) + ".",
        "task": part.task,
    }
    room = editor.gateway.room("strong") - PROMPT.tokens - estimate_tokens(" ".join(fixed.values())) - 200
    share = min(1.0, room / (NOTES_TOKENS + COMPUTED_TOKENS + part.passages + 600))

    statuses = fitting(_statuses(part, notes), int(600 * share))
    facts = _facts_for(part, notes)
    wanted = fitting(sorted(facts, key=lambda f: -f.weight), int(NOTES_TOKENS * share), lambda f: noted(f.claim))
    computed = fitting(_computed_for(part, dossier, measures), int(COMPUTED_TOKENS * share), shown)
    passages = selected(dossier, _passages_for(part, editor, wanted, measures, origins), int(part.passages * share))
    lines = [*statuses, *(noted(fact.claim) for fact in facts if fact in wanted)]
    messages = PROMPT(**fixed, notes="\n".join(f"- {line}" for line in lines), evidence=listing([*passages, *computed]))
    return editor.write(part.key, messages)


def _statuses(part: Part, notes: Notes) -> list[str]:
    """What is new and what is not, for the parts that must keep them apart."""
    if part.key in ("benchmarks", "deployment", "limitations"):
        return []
    lines = [f"New in this release: {', '.join(t.title for t in notes.new) or 'not identified; there may be some'}."]
    for technique in notes.inherited:
        since = f" from {technique.introduced_in}" if technique.introduced_in else ""
        ids = "".join(f" [{name}]" for name in technique.inherited_by[:2] if part.key in ("architecture", "lineage"))
        lines.append(f"Inherited{since}, not new: {technique.title}.{ids}")
    return lines


def _facts_for(part: Part, notes: Notes) -> list[Fact]:
    def about(fact: Fact, technique: Technique) -> bool:
        return bool(technique.mention.search(fact.claim.text) or set(fact.claim.evidence) & set(technique.evidence[:6]))

    if part.technique:
        return [fact for fact in notes.facts() if about(fact, part.technique) and fact.claim.grade != "inferred"]
    if part is SUMMARY:
        return [fact for fact in notes.facts(*part.topics) if fact.weight >= 2]
    if part.inferences:
        return [fact for fact in notes.facts() if fact.topic in part.topics or fact.claim.grade == "inferred"]
    # What belongs to a new technique is its own section's to tell, so here it yields to the rest.
    return [
        fact.model_copy(update={"weight": fact.weight - 1}) if any(about(fact, t) for t in notes.new) else fact
        for fact in notes.facts(*part.topics)
    ]


def _computed_for(part: Part, dossier: Dossier, measures: Measures) -> list[Evidence]:
    if part.technique:
        return [item for item in dossier.computed if part.technique.mention.search(item.text)]
    named = [item for item in dossier.computed if part.wants(item.locator)]
    named.sort(key=lambda item: item.locator.startswith("change-"))
    if part.key == "benchmarks" or part is SUMMARY:
        telling = measures.telling_scores(most=6 if part is SUMMARY else 40)
        named += [dossier.evidence[name] for name in telling if name in dossier.evidence]
    return list(dict.fromkeys(named))


def _passages_for(
    part: Part, editor: Editor, facts: list[Fact], measures: Measures, origins: dict[str, str]
) -> list[str]:
    dossier = editor.dossier
    cited = [name for fact in facts for name in fact.claim.evidence[:1] if not name.startswith("calc.")]
    if part.technique:
        explaining = [name for name in part.technique.evidence if not name.startswith("calc.")]
        aliases = {origins.get(name) for name in [*part.technique.builds_on, part.technique.name]} - {None}
        records = [name for name, item in dossier.evidence.items() if item.source in aliases][:4]
        return [*explaining[:5], *_exhibits_near(dossier, explaining[:6]), *explaining[5:], *records, *cited]
    if part.key in ("benchmarks", "lineage"):
        return [*measures.main_tables()[: 2 if part.key == "benchmarks" else 1], *cited]
    return cited


def _exhibits_near(dossier: Dossier, names: list[str]) -> list[str]:
    order = [item for item in dossier.evidence.values() if item.kind != "cell"]
    return [
        near.id
        for index, item in enumerate(order)
        if item.id in names
        for near in order[max(0, index - NEIGHBOURS) : index + NEIGHBOURS + 1]
        if near.source == item.source and near.kind in ("equation", "figure")
    ]
