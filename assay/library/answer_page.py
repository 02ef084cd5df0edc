"""An answer as a report, in which each figure opens its cell or passage."""

import textwrap

from assay.evidence.report import Block, Entry, Grid, Notice, Paragraph, Quotation, Report, ReportSection
from assay.library.ask import Answer
from assay.library.pages import cite
from assay.release.anatomy.wording import plural
from assay.render.citations import with_evidence

LONGEST_EXCERPT = 600


def answer_report(answer: Answer) -> Report:
    report = Report(title=answer.question)
    blocks: list[Block] = [Paragraph(claims=answer.sentences) if answer.answered else Notice(text=answer.answer)]
    blocks += [Notice(text=remark, tone="warning") for remark in remarks_on(answer)]
    report.sections = [ReportSection(title="Answer", blocks=blocks)]
    if answer.scores:
        report.sections.append(ReportSection(title="Scores", blocks=[score_grid(answer, report)]))
    if answer.evidence and not answer.answered:
        quotations: list[Block] = [Quotation(text=excerpt(one.text), evidence=one.id) for one in answer.evidence]
        report.sections.append(ReportSection(title="Best matches", blocks=quotations))
    return with_evidence(report, answer.dossier)


def remarks_on(answer: Answer) -> list[str]:
    removed = (
        answer.answered and answer.removed and f"Left out: {plural(answer.removed, 'sentence')} that failed a check."
    )
    return [remark for remark in (answer.error, removed) if remark]


def score_grid(answer: Answer, report: Report) -> Grid:
    rows = [
        [
            *(Entry(text=text) for text in (account.model, account.benchmark, entry.score.setting)),
            Entry(text=entry.score.printed_value, evidence=cite(report, entry)),
            Entry(text=f"{entry.reported_by} ({entry.reporter})"),
        ]
        for account in answer.scores
        for entry in account.entries
    ]
    return Grid(header=["Model", "Benchmark", "Setting", "Score", "Printed by"], rows=rows)


def excerpt(text: str) -> str:
    return textwrap.shorten(text, LONGEST_EXCERPT, placeholder=" …") if " " in text[:100] else text[:LONGEST_EXCERPT]
