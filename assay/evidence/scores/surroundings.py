"""What the words around a table say of all its cells: caption, notes, headings and the sentence that leads in."""

import re
from dataclasses import dataclass

from assay.documents.model import Document, Passage, Table
from assay.evidence.scores.benchmarks import find_benchmarks
from assay.evidence.scores.conditions import METRIC, facet_of, metric_kind, sole_phrases, take_phrases
from assay.evidence.scores.directions import metric_direction, stated_direction
from assay.evidence.scores.labels import clean_label

STAGES = {
    "base": re.compile(
        r"\bbase(?:[ -](?:pre-?trained|language))? models?|-base\b|^base$"
        r"|(?<!after )\bpre-?train(?:ed|ing)?\b|基座",
        re.IGNORECASE,
    ),
    "chat": re.compile(
        r"\b(?:chat|instruct(?:ion)?|aligned) models?|\b(?:instruction|fine)[ -]tuned|\bpost-?train"
        r"|^alignment$|\bSFT (?:recipe|models?)|对话模型",
        re.IGNORECASE,
    ),
}
EXPERIMENT = re.compile(
    r"ablat|scaling law|contribution of|(?:effect|impact|influence)s? of|preliminary|sensitivity|消融"
    r"|different (?:training|data|design) |same (?:\w+[ -])?(?:\w+ )?recipe",
    re.IGNORECASE,
)
RESULTS = re.compile(r"benchmark|evaluat|results?\b|performance|scores?\b|accuracy|评测|评估|性能", re.IGNORECASE)
NOT_RESULTS = re.compile(
    r"hyper-?param|statistics|(?:training|data) (?:data|mix)|configurations?\b|contamina|model architecture",
    re.IGNORECASE,
)
TRAINED_ON = re.compile(r"trained (?:on|with|for) ([\d.]+ ?[BT]) tokens", re.IGNORECASE)
LANGUAGE = re.compile(r"\blanguage: (\w+)", re.IGNORECASE)
# A paragraph followed by a rule of dashes reads as a heading in Markdown.
LONGEST_HEADING = 90
LONGEST_NEIGHBOUR = 700
# In a sentence these are ordinary words more often than metrics.
EVERYDAY = ("loss", "correct", "resolved", "rating", "em", "map")
COINED = re.compile(r"\b\w[\w.-]*(?:Bench|Eval|-bench|-eval)\b[\w.-]*(?<!\.)")
SLASHED = re.compile(r"(?:as|are|is|:)\s+\(?([\w -]{3,24}(?:\s*/\s*[\w -]{3,24})+)")


@dataclass(frozen=True)
class Surroundings:
    benchmark: str
    """As printed, if the table as a whole is about one."""
    metric: str
    higher_is_better: bool | None
    """This and the metric are of the table as a whole, and hold only if no row or column states its own."""
    tags: list[str]
    experiment: bool
    """The table is an ablation or another side experiment."""
    about_results: bool
    training_tokens: str
    slashed: list[str]
    """What the values of a cell like `64.2/61.0` are, if a note says."""
    text: str
    """All of these words, for a model to read."""


def surroundings_of(document: Document, table: Table) -> Surroundings:
    caption = clean_label(table.caption)
    opening = re.split(r"(?<=[a-z)]) ?\. ", caption)[0]
    headings = [section.title for section in reversed(document.trail(table.section))]
    headings = [heading for heading in headings if len(heading) <= LONGEST_HEADING]
    before, after = _neighbours(document, table)
    lead_in = "" if table.label else before
    # A floating table may stand in a section that is not its own, so its caption outranks the headings.
    nearest_first = [opening, *headings]
    corner = " ".join(row[0] for row in table.header if row)
    # On a card the caption may be any sentence above the table, such as one on how the model was trained.
    is_aside = not table.label and len(opening) > LONGEST_HEADING and not RESULTS.search(opening)
    tags = [_stage(headings if is_aside else nearest_first), *sole_phrases(opening), *LANGUAGE.findall(opening)]
    if not table.label:
        tags += [tag for heading in headings for tag in sole_phrases(heading)]
    budget = TRAINED_ON.search(caption)
    said = [table.caption, corner, *([] if table.label else [lead_in, *headings[:1]])]
    pieces = {"Headings": " > ".join(reversed(headings)), "Before": lead_in[-LONGEST_NEIGHBOUR:]}
    pieces |= {"Caption": table.caption, "Notes": " ".join(table.notes), "After": after[:LONGEST_NEIGHBOUR]}
    return Surroundings(
        benchmark=_coined_benchmark(opening or "".join(headings[:1]))
        or _sole_benchmark([opening, *headings[:1], corner, lead_in]),
        metric=_sole_metric(said),
        higher_is_better=stated_direction([" ".join([*said, *table.notes])]),
        tags=[tag for tag in tags if tag],
        experiment=bool(EXPERIMENT.search(opening))
        or any("ablat" in title.lower() for title in headings[:2] if not table.label),
        about_results=any(map(RESULTS.search, [*nearest_first, corner])) and not NOT_RESULTS.search(opening),
        training_tokens=budget[1].replace(" ", "") if budget else "",
        slashed=_slashed(" ".join([caption, *table.notes, after, before])),
        text="\n".join(f"{title}: {text}" for title, text in pieces.items() if text),
    )


def _sole_metric(texts: list[str]) -> str:
    """The one metric that the texts name. One that is listed with something else is not the table's only one."""
    text = " . ".join(map(clean_label, texts))
    named = [m for m in METRIC.finditer(text) if metric_direction(m[0]) is not None and m[0].lower() not in EVERYDAY]
    before = [word for match in named for word in text[: match.start()].replace("/", " / ").split()[-1:]]
    after = [word for match in named for word in text[match.end() :].replace("/", " / ").split()[:1]]
    if len({metric_kind(match[0]) for match in named}) != 1 or {"and", "&", "/"} & {*before, *after}:
        return ""
    return named[0][0]


def _stage(texts: list[str]) -> str:
    for text in texts:
        stages = [stage for stage, pattern in STAGES.items() if pattern.search(text)]
        if stages:
            return stages[0] if len(stages) == 1 else ""
    return ""


def _sole_benchmark(texts: list[str]) -> str:
    for text in texts:
        mentions = find_benchmarks(text) or find_benchmarks(text.upper() if len(text.split()) == 1 else "")
        if len({mention.name for mention in mentions}) == 1:
            return text[mentions[0].start : mentions[0].end]
    return ""


def _coined_benchmark(title: str) -> str:
    """One that the catalogue lacks, in a short title that names no other."""
    names = COINED.findall(title)
    is_plain = len(names) == 1 and len(title) <= LONGEST_HEADING and not find_benchmarks(title)
    return str(names[0]) if is_plain else ""


def _neighbours(document: Document, table: Table) -> tuple[str, str]:
    """The passage before the table and those after it, within its section."""
    near: list[Passage] = [p for p in document.passages if p.section == table.section and p.kind != "code"]
    before = [passage.text for passage in near if passage.order == table.order - 1]
    after = [passage.text for passage in near if 0 < passage.order - table.order <= 3]
    return " ".join(before), " ".join(after)


def _slashed(text: str) -> list[str]:
    for match in SLASHED.finditer(text):
        tags = [next(iter(take_phrases(part)[0]), "") for part in match[1].split("/")]
        if all(tags) and len({facet_of(tag) for tag in tags}) == 1:
            return tags
    return []
