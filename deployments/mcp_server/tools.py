"""The tools that answer at once. Each gives plain text, a page at a time."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Annotated

from pydantic import Field, NonNegativeInt

from assay.context import Context, open_context
from assay.drafts import check_draft
from assay.errors import NotFoundError, UsageError
from assay.evidence.dossier import Dossier
from assay.evidence.inline import plain
from assay.evidence.lookup import Lookup
from assay.evidence.report import Grid, Notice, Report, claim_groups
from assay.library import catalogue
from assay.library.answer_page import excerpt
from assay.library.compare import compare_models
from assay.library.compare_page import comparison_report
from assay.library.ledger import read_ledger
from assay.library.shelf import Shelf
from deployments.commands.diff_view import anatomy_report, examined
from deployments.commands.library import LEDGER_HEADER, REPORT_HEADER, ledger_rows, report_row
from deployments.prefect_api import settings_without_a_flow

LEADS = 2
PAGE = 12_000  # characters
Limit = Annotated[int, Field(ge=1, le=50)]


def list_reports(matching: str = "", task: str = "", fits_gpu_gb: float | None = None, limit: Limit = 20) -> str:
    """The stored reports, newest first. `matching` is part of a name, and `task` a Hub task such as text-generation."""
    with _opened() as context:
        filters = catalogue.Filters(text=matching, task=task, gpu_gb=fits_gpu_gb)
        page = catalogue.list_reports(context.store, filters, limit=limit)
    rows = [REPORT_HEADER, *map(report_row, page.listings)]
    return f"{len(page.listings)} of {page.total} reports\n{_table(row[:-1] for row in rows)}"


def read_report(report: str, section: str = "", offset: NonNegativeInt = 0) -> str:
    """A report as Markdown, by its model's id or its paper's title.

    Without `section`, gives its summary and the titles of its sections. Part of a title is enough.
    """
    with _opened() as context:
        markdown = catalogue.markdown_of(context.store, catalogue.find_report(context.store, report))
    opening, *parts = markdown.split("\n## ")
    sections = {part.partition("\n")[0]: f"## {part}" for part in parts}
    contents = f"Sections: {'; '.join(sections)}"
    if not section:
        return _paged("\n".join([opening, contents, "", *list(sections.values())[:1]]), offset)
    if wanted := [text for title, text in sections.items() if section.casefold() in title.casefold()]:
        return _paged("\n".join(wanted), offset)
    raise NotFoundError(f"The report has no section {section!r}. {contents}")


def search(query: str, report: str = "", limit: Limit = 8) -> str:
    """The passages and tables that best match some words, in the sources of all reports or of one.

    Each comes with its report and its evidence id, for `read_evidence`.
    """
    with _opened() as context:
        shelf = Shelf(context.store, [catalogue.find_report(context.store, report)] if report else [])
        found = [(origin, item) for item in shelf.search(query, limit) if (origin := shelf.origin(item.id))]
    hits = (f"{listing.subject} [{name}] {item.place}\n{excerpt(item.text)}" for (listing, name), item in found)
    return _paged("\n\n".join(hits)) or "No stored source holds any of those words."


def read_evidence(report: str, evidence: str, offset: NonNegativeInt = 0) -> str:
    """A passage, table, config key or calculation in full, by an id such as card.12. A cell comes with its table."""
    with _opened() as context:
        dossier = catalogue.dossier_of(context.store, catalogue.find_report(context.store, report)) or Dossier()
    if (item := dossier.evidence.get(evidence)) is None:
        raise NotFoundError(f"The report on {report} has no evidence {evidence!r}. `search` and `scores` give ids.")
    holding = dossier.holding(item.source)
    where = f"{holding.source.link}, {item.place}" if holding else f"Computed from {', '.join(item.inputs)}"
    return _paged("\n".join(dict.fromkeys([where, item.text, dossier.evidence[dossier.whole(item.id)].text])), offset)


def scores(model: str = "", benchmark: str = "", offset: NonNegativeInt = 0) -> str:
    """Each stored score of a model, or on a benchmark, as its makers, its rivals and the leaderboards print it."""
    if not (model or benchmark):
        raise UsageError("Name a model or a benchmark.")
    with _opened() as context:
        rows = [row for account in read_ledger(context.store, model, benchmark) for row in ledger_rows(account)]
    return _paged(_table([LEDGER_HEADER, *rows]), offset) if rows else "No stored report has such a score."


def diff(model: str, predecessor: str | None = None) -> str:
    """A model's config, parameters, memory and hardware, against its predecessor's or another model's."""
    with _opened() as context:
        _, anatomy, reason, warnings = examined(context, model, predecessor)
    return "\n".join([*warnings, _text(anatomy_report(anatomy, reason))])


def compare(models: list[str], offset: NonNegativeInt = 0) -> str:
    """From 2 to 8 models side by side: size, hardware, licence, and the scores that were measured alike."""
    with _opened() as context:
        return _paged(_text(comparison_report(compare_models(context, models))), offset)


def verify(draft: str, model: str | None = None, sources: Sequence[str] = (), offset: NonNegativeInt = 0) -> str:
    """Check a draft's figures and names by code, and list the sentences that do not hold.

    `draft` is the text itself. Give the Hub `model` that it is about, or `sources` (files, URLs, arXiv ids), or both.
    An `unsupported` sentence may be true. It comes with the nearest evidence, for you to judge.
    """
    sentences, dossier = check_draft(draft, model, sources, llm=False, settings=settings_without_a_flow())
    counts, lookup = Counter(sentence.verdict for sentence in sentences), Lookup(dossier)
    lines = [", ".join(f"{count} {verdict}" for verdict, count in counts.items())]
    for one in (sentence for sentence in sentences if not sentence.holds):
        places = [dossier.evidence[name] for name in one.evidence[:LEADS] if name in dossier.evidence]
        lines += [f"line {one.line}, {one.verdict}: {one.text}", f"  {one.reason}"]
        lines += [f"  [{item.id}] {excerpt(item.text)}" for item in places or lookup.search(one.text, limit=LEADS)]
    return _paged("\n".join(lines), offset)


@contextmanager
def _opened() -> Iterator[Context]:
    context = open_context(settings_without_a_flow(), use_models=False)
    with closing(context.store):
        yield context


def _table(rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(" | ".join(row) for row in rows)


def _text(report: Report) -> str:
    """Without the bibliography and the links, which are most of its Markdown."""
    lines = [report.title]
    for block in (block for section in report.sections for block in section.blocks):
        if isinstance(block, Grid):
            rows = ([f"**{entry.text}**" if entry.bold else entry.text for entry in row] for row in block.rows)
            lines += [f"\n{block.caption}", _table([block.header, *rows]), *block.notes]
        lines += [plain(block.text)] if isinstance(block, Notice) else []
        lines += [" ".join(plain(claim.text) for claim in group) for group in claim_groups(block)]
    return "\n".join(lines)


def _paged(text: str, offset: int = 0) -> str:
    end = offset + PAGE
    return text[offset:end] + (f"\n({len(text) - end:,} more characters: pass offset={end})" if len(text) > end else "")
