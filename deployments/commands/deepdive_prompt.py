"""The deep dive's question, in the terminal."""

import re

from rich.prompt import Prompt
from rich.text import Text

from assay.deepdive.confirmation import Answer, Question, Topic, topics_of
from assay.errors import UsageError
from deployments.terminal import Board, printable

HELP = "Enter keeps the starred. Or list numbers and new names; `2 = router, gate;` also sets search terms."


def ask_in_terminal(board: Board, question: Question) -> Answer:
    console = board.console
    with board.paused():
        for number, candidate in enumerate(question.candidates, 1):
            star = "*" if number <= question.proposed else " "
            terms = printable(", ".join(candidate.terms))
            console.print(
                Text.assemble(f"{star} {number}. ", (printable(candidate.name), "bold"), (f"  {terms}", "dim"))
            )
        console.print(Text(HELP, "dim"))
        answer = Answer(topics=[])
        try:
            while not answer.topics:
                try:
                    answer.topics = read_choice(Prompt.ask("Go deep on", console=console), question)
                except UsageError as error:
                    console.print(Text(str(error), "red"))
            if question.mismatch:
                console.print(Text(question.mismatch, "yellow"))
                choice = Prompt.ask(
                    "Which do you want to reproduce", choices=["paper", "code"], default="paper", console=console
                )
                answer.authority = "code" if choice == "code" else "paper"
        except EOFError:
            pass
    return answer


def read_choice(typed: str, question: Question) -> list[Topic]:
    """Reads `1 3`, `1, weight merging` and `2 = router, gate; 3`."""
    candidates, topics = topics_of(question.candidates), []
    if typed.strip().lower() in ("", "y", "yes"):
        return candidates[: question.proposed]
    for group in typed.split(";"):
        listed, _, terms = group.partition("=")
        for name in filter(None, map(str.strip, re.split(r",|(?<=\d)\s+(?=\d+\b)", listed))):
            if name.isdecimal() and not 1 <= int(name) <= len(candidates):
                raise UsageError(f"There is no number {name}.")
            topics.append(candidates[int(name) - 1] if name.isdecimal() else Topic(name=name))
        if topics and terms.strip():
            topics[-1] = Topic(name=topics[-1].name, terms=[term.strip() for term in terms.split(",") if term.strip()])
    return topics
