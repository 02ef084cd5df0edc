"""The notes and the briefs as Markdown files."""

from collections.abc import Iterable, Iterator

from assay.evidence.dossier import Dossier
from assay.evidence.excerpts import noted
from assay.evidence.ids import parse_id
from assay.release.retrieval.briefs import Brief
from assay.release.retrieval.shards import Shards
from assay.release.synthesis.notes import TOPIC_TITLES, Notes, Technique

PREFACE = "Working notes, checked by code. Only the report is reviewed. Ids in brackets name the evidence."


def notes_markdown(notes: Notes, dossier: Dossier, briefs: Iterable[Brief], shards: Shards) -> str:
    """Facts, then computed values, then the sources' tables whole."""
    lines = [f"# Research notes: {_plain(dossier.model_id or '')}", "", PREFACE]
    lines += _section("Techniques", (_technique_line(technique) for technique in notes.techniques))
    for topic, title in TOPIC_TITLES.items():
        groups = [group for group in notes.groups if group.topic == topic and group.facts]
        lines += ["", f"## {title}"] if groups else []
        for group in groups:
            lines += _section(group.heading, (noted(fact.claim) for fact in group.facts), "###")
    worked = (f"{item.text}{item.formula and f' Formula: {item.formula}'} [{item.id}]" for item in dossier.computed)
    lines += _section("Computed by code", worked)
    tables = list(dict.fromkeys(name for brief in briefs for name in brief.tables))
    lines += ["", "## Tables"] if tables else []
    for name in tables:
        lines += _table(dossier, name)
    lines += _section("Sections not sharded", _skipped(dossier, shards))
    lines += _section("Remarks", notes.remarks)
    return "\n".join(lines) + "\n"


def brief_markdown(brief: Brief, dossier: Dossier) -> str:
    lines = [f"# Brief: {brief.cluster}", "", f"State: {brief.state}. {_plain(brief.error)}".strip()]
    held = filter(None, map(dossier.holding, brief.read))
    lines += _section("Sources", (f"{h.alias}: {h.source.title}, tier {h.source.tier}, {h.source.link}" for h in held))
    lines += _section("Findings" if brief.findings else "Excerpts", (noted(fact.claim) for fact in brief.facts))
    lines += _section("Tables", (f"[{name}] {dossier.evidence[name].place}" for name in brief.tables))
    lines += _section("Could not confirm", [*brief.remarks, *brief.unconfirmed])
    if brief.rejected:
        lines += ["", f"{len(brief.rejected)} findings failed the claim checker. They are listed in audit.json."]
    return "\n".join(lines) + "\n"


def _technique_line(technique: Technique) -> str:
    since = f", since {technique.introduced_in}" if technique.introduced_in else ""
    standing = technique.status if technique.status == "inherited" else f"{technique.status} ({technique.basis})"
    credit = f"; builds on {', '.join(technique.builds_on)}" if technique.builds_on else ""
    ids = " ".join(f"[{name}]" for name in [*technique.inherited_by[:2], *technique.evidence[:4]])
    return f"{technique.title}: {standing}{since}{credit}. {ids}"


def _skipped(dossier: Dossier, shards: Shards) -> Iterator[str]:
    for key, why in shards.skipped.items():
        alias, section, _ = parse_id(key)
        if holding := dossier.holding(alias):
            yield f"{holding.document.trail(section)[-1].title} [{key}]: {why}"


def _section(title: str, items: Iterable[str], level: str = "##") -> list[str]:
    bullets = [f"- {_plain(item)}" for item in items]
    return [*(["", f"{level} {_plain(title)}"] if title else []), "", *bullets] if bullets else []


def _table(dossier: Dossier, name: str) -> list[str]:
    item = dossier.evidence[name]
    holding = dossier.holding(item.source)
    table = next(table for table in holding.document.tables if table.id == item.locator) if holding else None
    if table is None or not table.rows:
        return []
    width = len(table.rows[0])
    header = [" / ".join(table.column_headers(column)) for column in range(width)]
    body = ([row[0], *[""] * (width - 1)] if n in table.groups else row for n, row in enumerate(table.rows))
    rows = ["| " + " | ".join(_plain(cell).replace("|", "\\|") for cell in row) + " |" for row in [header, *body]]
    rows.insert(1, "|" + " --- |" * width)
    return [
        "",
        f"### [{name}] {_plain(item.place)}",
        "",
        _plain(table.caption),
        "",
        *rows,
        "",
        *map(_plain, table.notes),
    ]


def _plain(text: str) -> str:
    """One line in which no tag, link or image is live."""
    return " ".join(text.split()).replace("<", "&lt;").replace("](", "]\\(").replace("![", "!\\[")
