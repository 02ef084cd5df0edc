"""The user's say on which innovations to go deep on. The terminal and the Prefect UI ask the same question."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel

from assay.deepdive.innovations import chosen, is_named
from assay.deepdive.model import Innovation, PaperClaims
from assay.deepdive.paper import Paper


class Topic(BaseModel):
    name: str
    terms: list[str] = []


class Question(BaseModel):
    candidates: list[Innovation]
    proposed: int
    """How many of the first candidates are taken if nothing is changed."""
    mismatch: str = ""
    """If there is one, the user is also asked whether the paper or the code matters."""


class Answer(BaseModel):
    topics: list[Topic]
    authority: Literal["paper", "code"] = "paper"


def question_for(claims: PaperClaims, mismatch: str) -> Question:
    return Question(
        candidates=[*claims.innovations, *claims.others], proposed=len(claims.innovations), mismatch=mismatch
    )


def topics_of(innovations: Sequence[Innovation]) -> list[Topic]:
    return [Topic(name=innovation.name, terms=innovation.terms) for innovation in innovations]


def answered(paper: Paper, claims: PaperClaims, answer: Answer) -> PaperClaims:
    """A topic that is not among the candidates is looked up in the paper, as with `--focus`."""
    topics = [topic for topic in answer.topics if topic.name.strip()] or topics_of(claims.innovations)
    result = chosen(paper, [*claims.innovations, *claims.others], [topic.name.strip() for topic in topics])
    for topic in topics:
        for index, innovation in enumerate(result.innovations):
            if topic.terms and is_named(topic.name, innovation):
                result.innovations[index] = innovation.model_copy(update={"terms": topic.terms})
    return result.model_copy(update={"chosen_by": "user", "authority": answer.authority})
