"""`assay ask`: a question to everything that has been researched."""

from contextlib import closing
from typing import TYPE_CHECKING, Annotated

import typer

from deployments.listing import Json

if TYPE_CHECKING:
    from assay.library.ask import Answer


def register(app: typer.Typer) -> None:
    app.command()(ask)


def ask(
    question: Annotated[list[str], typer.Argument(help="In plain words.")],
    model: Annotated[list[str] | None, typer.Option(metavar="ID", help="Only this report. Repeat it.")] = None,
    as_json: Json = False,
    no_llm: Annotated[bool, typer.Option("--no-llm", help="Use no model, and show the best matches.")] = False,
) -> None:
    """Answer a question from the stored reports, with every figure checked against its source."""
    from assay.context import open_context
    from assay.library.ask import answer_question
    from deployments.prefect_api import settings_without_a_flow

    context = open_context(settings_without_a_flow(), use_models=not no_llm)
    with closing(context.store):
        answer = answer_question(context, " ".join(question), model or [])
    if as_json:
        typer.echo(answer.model_dump_json(indent=2))
    else:
        _print(answer)
    raise typer.Exit(1 if answer.error else 0)


def _print(answer: "Answer") -> None:
    from assay.evidence.inline import plain
    from assay.evidence.report import Report
    from assay.library.answer_page import excerpt, remarks_on, score_grid
    from assay.render.bibliography import GRADE_MARKS
    from deployments.report_view import print_grid, text_of, wide_console
    from deployments.terminal import say

    console, numbers = wide_console(), {one.id: number for number, one in enumerate(answer.evidence, 1)}
    sentences = [
        plain(claim.text)
        + (f" ({mark})" if (mark := GRADE_MARKS.get(claim.grade)) else "")
        + "".join(f" [{numbers[name]}]" for name in claim.evidence)
        for claim in answer.sentences
    ]
    console.print(text_of(" ".join(sentences) or answer.answer, "bold"), soft_wrap=True)
    if answer.scores:
        print_grid(console, score_grid(answer, Report(title="")))
    for one in answer.evidence:
        where = ", ".join(filter(None, [one.report, one.place, one.link]))
        console.print(
            text_of(f"\n[{numbers[one.id]}] {where}", "dim"), text_of(excerpt(one.text)), sep="\n", soft_wrap=True
        )
    for remark in remarks_on(answer):
        say(remark, "yellow")
