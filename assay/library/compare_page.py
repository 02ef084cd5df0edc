"""A comparison as a report, for the screen and for a folder."""

from collections import Counter
from pathlib import Path

from assay.evidence.model import Claim
from assay.evidence.report import Block, Bullets, Entry, Grid, Notice, Picture, Report, ReportSection
from assay.library.compare import Comparison, ScoreRow, Value
from assay.library.facts import FACTS
from assay.library.pages import cite, write_page
from assay.library.spreadsheets import comparison_csv
from assay.release.anatomy.wording import plural
from assay.release.sizing.hardware import GB
from assay.release.triangulation.noise import ASSUMPTION
from assay.render.charts import Axis
from assay.render.charts.scatter import Dot, scatter_chart
from assay.render.folder import safe_name
from assay.reports.index import COMPARISONS

MOST_PANELS = 4
KEY = (
    "Bold is the best in its row. ≈ is within noise of the best. ? is behind it on a benchmark whose noise is unknown."
)
QUOTED = "† is quoted by another of these releases, since the makers print no such score."
SET_ASIDE = "A score in square brackets is the makers' own in another stated setting, and is not ranked."
MARKS = {"within noise": " ≈", "untested": " ?"}


def write_comparison(comparison: Comparison, out: Path) -> Path:
    names = safe_name("-vs-".join(model.name for model in comparison.models))
    data = {"comparison.json": comparison.model_dump_json(indent=2), "comparison.csv": comparison_csv(comparison)}
    subject = [model.id for model in comparison.models]
    return write_page(out / COMPARISONS / names, "comparison", subject, comparison_report(comparison), data)


def comparison_report(comparison: Comparison) -> Report:
    names = short_names(comparison)
    report = Report(title=" vs ".join(names.values()), byline="Worked out by code from the releases' own sources")
    warnings = [Notice(text=gap, tone="warning") for gap in comparison.gaps]
    report.sections = [
        ReportSection(title="Side by side", blocks=[*warnings, _facts_grid(comparison, names)]),
        ReportSection(title="Scores", blocks=_score_blocks(comparison, names, report)),
    ]
    return report


def short_names(comparison: Comparison) -> dict[str, str]:
    """By id: without the organisation, unless that is all that tells two apart."""
    counts = Counter(model.name for model in comparison.models)
    return {model.id: model.name if counts[model.name] == 1 else model.id for model in comparison.models}


def row_label(row: ScoreRow) -> str:
    details = ", ".join(filter(None, [row.metric, *row.setting, "lower is better" * (row.higher_is_better is False)]))
    return row.benchmark + (f" ({details})" if details else "")


def memory_chart(comparison: Comparison) -> str | None:
    """SVG, of the benchmarks that the most models have. None unless two models have both a score and a size."""
    names = short_names(comparison)
    sizes = {model.id: model.memory_bytes / GB for model in comparison.models if model.memory_bytes}
    panels: dict[str, tuple[str, list[Dot]]] = {}
    for row in comparison.scores:
        dots = [Dot(names[one.model], sizes[one.model], one.value) for one in row.values if one.model in sizes]
        if len(dots) > 1:
            panels.setdefault(row.benchmark, (row_label(row), dots))
    shown = list(panels.values())[:MOST_PANELS]
    across = Axis("memory to serve it, in GB", log=True)
    return scatter_chart("Score against memory", dict(shown), across) if shown else None


def _facts_grid(comparison: Comparison, names: dict[str, str]) -> Grid:
    facts = {label: [describe(model) for model in comparison.models] for label, describe in FACTS.items()}
    rows = [[label, *(text or "unknown" for text in texts)] for label, texts in facts.items() if any(texts)]
    return Grid(
        caption="What each is, and what it takes to run",
        header=["", *names.values()],
        rows=[[Entry(text=text) for text in row] for row in rows],
        notes=[
            "Memory is the weights as released and one sequence's cache at 16 bits. `assay diff` shows the working."
        ],
    )


def _score_blocks(comparison: Comparison, names: dict[str, str], report: Report) -> list[Block]:
    blocks: list[Block] = []
    if comparison.scores:
        if chart := memory_chart(comparison):
            blocks.append(Picture(name="score-against-memory", caption="Score against memory.", svg=chart))
        blocks += [_score_grid(comparison, names, report), *_quotations(comparison, names, report)]
    else:
        blocks.append(Notice(text="No score was read that two of these models have in the same setting."))
    if left_out := comparison.not_comparable:
        count = plural(len(left_out), "benchmark")
        blocks.append(
            Notice(text=f"Left out for differing settings or conflicting values, {count}: {', '.join(left_out)}.")
        )
    return blocks


def _score_grid(comparison: Comparison, names: dict[str, str], report: Report) -> Grid:
    rows: list[list[Entry]] = []
    for from_one_table, title in (
        (True, "Printed in one table"),
        (False, "From separate tables, so harnesses may differ"),
    ):
        group = [row for row in comparison.scores if row.from_one_table == from_one_table]
        rows += [[Entry(text=title)]] if group else []
        for row in group:
            margin = max((value.margin for value in row.values if value.margin), default=None)
            entries = [_entry(row, model, report) for model in names]
            rows.append([Entry(text=row_label(row)), *entries, Entry(text=f"±{margin:g}" if margin else "–")])
    is_set_aside = any(row.set_aside for row in comparison.scores)
    is_quoted = any(value.entry.release != value.model for row in comparison.scores for value in row.values)
    return Grid(
        caption="Scores in the same stated setting",
        header=["Benchmark", *names.values(), "Noise"],
        rows=rows,
        notes=[KEY, *[QUOTED] * is_quoted, *[SET_ASIDE] * is_set_aside, ASSUMPTION],
    )


def _entry(row: ScoreRow, model: str, report: Report) -> Entry:
    if value := row.of(model):
        return Entry(text=_figure(row, value), evidence=cite(report, value.entry), bold=value.standing == "best")
    others = [value for value in row.set_aside if value.model == model]
    text = "; ".join(_figure(row, value) for value in others)
    return Entry(text=f"[{text}]" if others else "–", evidence=[name for v in others for name in cite(report, v.entry)])


def _figure(row: ScoreRow, value: Value) -> str:
    own_tags = [tag for tag in value.setting if tag not in (*row.setting, "chat")]
    text = value.printed + "†" * (value.release != value.model) + MARKS.get(value.standing or "", "")
    return text + (f" ({', '.join(own_tags)})" if own_tags else "")


def _quotations(comparison: Comparison, names: dict[str, str], report: Report) -> list[Block]:
    items = [
        [
            Claim(
                text=f"{row_label(row)}: {names[value.release]} prints {value.printed} for {names[value.model]}, "
                f"and {names[other.release]} prints {other.score.printed_value}.",
                evidence=[*cite(report, value.entry), *cite(report, other)],
            )
        ]
        for row in comparison.scores
        for value in row.values
        for other in value.quoted_otherwise
    ]
    return [Bullets(items=items)] if items else []
