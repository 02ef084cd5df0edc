"""The label that a row's or a column's own words give it."""

import re
from collections.abc import Sequence

from assay.documents.marks import split_marks
from assay.evidence.scores.benchmarks import benchmark_named, find_benchmarks, is_proper_name, name_key
from assay.evidence.scores.conditions import METRIC, facet_of, sole_phrases
from assay.evidence.scores.directions import metric_direction, stated_direction
from assay.evidence.scores.labels import BRACKET, clean_label, is_average, read_benchmark, read_details
from assay.evidence.scores.names import parse_model
from assay.evidence.table_labels import Label, merged

AGENT_GROUP = re.compile(r"agentic (?:tool use|search)|search agent", re.IGNORECASE)
STAGE_GROUP = re.compile(r"(?:(base|pre-?trained)|chat|instruct(?:ion)?(?:[ -]tuned)?)(?: models?)?", re.IGNORECASE)
ACRONYM_OR_UNIT = re.compile(r"[A-Z]{3}|\([a-zA-Z/]{1,3}\)|\brate\b", re.ASCII)
RESULT_HEADER = re.compile(r"values?|results?|performance|得分|分数", re.IGNORECASE)
SEPARATOR = re.compile(r"(?<!\bw)[/|]")


def model_label(name: str) -> Label:
    """Bracketed words after the name are a setting, in their printed case. A translation of the name is none."""
    model, printed = parse_model(name), clean_label(name)
    keys = {name_key(remark) for remark in model.remarks}
    remarks = [text for text in BRACKET.findall(printed) if name_key(text) in keys and text.isascii()]
    return Label(model=printed, tags=(*model.tags, *remarks))


def measure_label(text: str, whole: str = "", groups: Sequence[str] = ()) -> Label:
    """`whole` is the benchmark that the table is about, if any. Other labels are then its parts."""
    read, printed = read_benchmark(text), clean_label(text)
    name, tags = read.name, read.tags
    # A benchmark that titles a group of rows is what those rows are parts of.
    whole = whole or ("" if is_proper_name(name) else next(filter(_names_a_benchmark, groups), ""))
    if whole and name != read_benchmark(whole).name:
        tags = () if METRIC.fullmatch(printed) else (printed,)
        name, printed = read_benchmark(whole).name, clean_label(whole)
    elif is_average(printed) and not read.known:
        name, tags = printed, tuple(clean_label(group) for group in groups if not _group_tags(group))
    return Label(
        benchmark=name,
        printed_as=printed,
        metric=read.metric,
        tags=tags,
        higher_is_better=stated_direction([text]),
        may_name_metric=bool(whole) and any(ACRONYM_OR_UNIT.search(tag) for tag in tags if not facet_of(tag)),
        headings=tuple(f"note {mark}" for mark in split_marks(text)[1]),
    )


def _names_a_benchmark(group: str) -> bool:
    """`Math` is a category, though MATH is a benchmark."""
    read = read_benchmark(group)
    if read.known:
        return not benchmark_named(read.name).ordinary_word or bool(find_benchmarks(group))
    return " " not in group and is_proper_name(group)


def detail_label(text: str) -> Label:
    """For the words in another header or column: a metric, the shots, a subset."""
    metric, tags = read_details(text)
    tags = [tag for tag in tags if not RESULT_HEADER.fullmatch(tag)]
    as_printed = not metric and tags and not any(map(facet_of, tags))
    return Label(
        metric=metric,
        tags=(clean_label(text),) if as_printed else tuple(tags),
        higher_is_better=stated_direction([text]),
    )


def group_label(groups: Sequence[str]) -> Label:
    """A title over several rows or columns may state their setting or metric, or be a mere category."""
    titles = [clean_label(group) for group in groups]
    pieces = (piece.strip() for title in titles for piece in [title, *BRACKET.findall(title)])
    metrics = [piece for piece in pieces if metric_direction(piece) is not None]
    return Label(
        metric=metrics[-1] if metrics else "",
        tags=tuple(tag for group in groups for tag in _group_tags(group)),
        higher_is_better=stated_direction(reversed(groups)),
        headings=tuple(filter(None, titles)),
    )


def with_parts(label: Label, texts: Sequence[str], count: int) -> Label:
    """For a line whose cells hold `count` values each: as `Rating / Percentile`, or as benchmarks one under another."""
    mentions = find_benchmarks(texts[0])
    if len(mentions) == count and not mentions[0].start:
        ends = [*(mention.start for mention in mentions[1:]), len(texts[0])]
        names = [texts[0][mention.start : end].strip(" /|") for mention, end in zip(mentions, ends, strict=True)]
        # Details beside them are stacked too, and which goes with which is not plain.
        return Label() if texts[1:] else Label(parts=tuple(map(measure_label, names)))
    for text in texts:
        for listing in [*BRACKET.findall(text), text]:
            if len(names := SEPARATOR.split(listing)) == count:
                parts = tuple(detail_label(name) for name in names)
                rest = tuple(tag for tag in label.tags if not SEPARATOR.search(tag))
                name = SEPARATOR.split(label.benchmark)[0]
                if name != label.benchmark and not read_benchmark(name).known:
                    return Label()  # where the name ends and its parts begin is not plain
                # What the line said of metric and direction was said of one part only.
                shared = Label(benchmark=read_benchmark(name).name, printed_as=label.printed_as, tags=rest)
                return merged(Label(parts=_apart(parts, shared.benchmark)), shared)
    return label


def _apart(parts: tuple[Label, ...], benchmark: str) -> tuple[Label, ...]:
    """The first part's words follow the benchmark's name, which is no setting of it."""

    def trimmed(tag: str) -> str:
        mentions = [mention for mention in find_benchmarks(tag) if mention.name == benchmark and not mention.start]
        return tag[mentions[0].end :].strip(" -_") if mentions else tag

    return tuple(part.model_copy(update={"tags": tuple(map(trimmed, part.tags))}) for part in parts)


def _group_tags(group: str) -> list[str]:
    if stage := STAGE_GROUP.fullmatch(group):
        return ["base" if stage[1] else "chat"]
    return [*sole_phrases(clean_label(group)), *["with tools"] * bool(AGENT_GROUP.search(group))]
