"""Finds a topic's papers on arXiv, and divides the topic into parts."""

from collections.abc import Sequence
from contextlib import suppress

from pydantic import BaseModel, Field

from assay.context import Context
from assay.deepdive.confirmation import Answer, Question
from assay.deepdive.model import Innovation
from assay.documents.papers import load_paper
from assay.documents.reader import read_document
from assay.errors import FetchError, NotFoundError, ReplyError, UnreadableError
from assay.evidence.checker import Checker
from assay.evidence.dossier import Dossier, Holding
from assay.llm.messages import fitting
from assay.llm.prompts import Prompt
from assay.render.folder import safe_name
from assay.sources import arxiv
from assay.xray.labels import Labels
from assay.xray.subject import Subject

SEARCH = Prompt("assay.xray", "search", "topic")
DIVIDE = Prompt("assay.xray", "divide", "topic", "papers")
MOST_TITLES, MOST_PHRASES, MOST_PARTS, PAPERS_A_PART = 20, 6, 5, 4
RESULTS, TITLES_A_QUERY, ABSTRACT_CHARACTERS = 12, 10, 450
SMALL_TOPIC = 2
"""A topic of more parts than this is confirmed first."""


class Leads(BaseModel):
    titles: list[str]
    phrases: list[str]


class Part(BaseModel):
    name: str
    papers: list[str] = Field([], description="arXiv ids, the most instructive first.")


class Division(BaseModel):
    parts: list[Part]


def propose(context: Context, topic: str) -> list[Part]:
    """Without a usable reply from a model, there is one part: the search's best results."""
    gateway, leads = context.gateway, Leads(titles=[], phrases=[])
    with suppress(ReplyError):
        leads = gateway.ask("strong", SEARCH(topic=topic), Leads, purpose="plan the search") if gateway else leads
    records = _search(context, topic, leads)
    if not records:
        raise NotFoundError(f"arXiv has no papers on {topic!r}. Try other words, in English, or give a paper.")
    parts: list[Part] = []
    if gateway:
        rows = (
            f"[{r.id}] {r.title} ({r.published.year}). {r.abstract[:ABSTRACT_CHARACTERS]}" for r in records.values()
        )
        papers = "\n".join(fitting(rows, gateway.room("strong") - DIVIDE.tokens - 100))
        with suppress(ReplyError):
            parts = gateway.ask("strong", DIVIDE(topic=topic, papers=papers), Division, purpose="divide").parts
    labels = Labels(Checker(Dossier(holdings=[_abstract(context, record) for record in records.values()])))
    checked = [
        Part(name=labels.or_else(part.name, records[found[0]].title), papers=found[:PAPERS_A_PART])
        for part in parts[:MOST_PARTS]
        if (found := [name for name in dict.fromkeys(part.papers) if name in records])
    ]
    return checked or [Part(name=topic, papers=list(records)[: 2 * PAPERS_A_PART])]


def question_for(parts: Sequence[Part]) -> Question:
    """The deep dive's question, with each part's papers as its terms."""
    return Question(candidates=[Innovation(name=part.name, terms=part.papers) for part in parts], proposed=len(parts))


def answered(proposed: list[Part], answer: Answer) -> list[Part]:
    parts = {topic.name.strip(): topic.terms for topic in answer.topics if topic.name.strip()}
    return [Part(name=name, papers=terms) for name, terms in parts.items()] or proposed


def open_topic(context: Context, topic: str, parts: Sequence[Part]) -> Subject:
    """Each part's first paper that can be had is read in full, and the others by their abstracts."""
    wanted = {part.name: _papers_of(context, part) for part in parts}
    records = arxiv.resolve(context.fetcher, (name for names in wanted.values() for name in names))
    wanted = {part: known for part, names in wanted.items() if (known := [name for name in names if name in records])}
    if not wanted:
        raise NotFoundError(f"arXiv has no papers on the chosen parts of {topic!r}. Try other words, or give a paper.")
    held: dict[str, Holding] = {}
    for names in wanted.values() if context.gateway else ():
        if paper := next(filter(None, (_in_full(context, records[name]) for name in names if name not in held)), None):
            held[paper.alias] = paper
    order = dict.fromkeys(name for names in wanted.values() for name in names)
    holdings = [held.get(name) or _abstract(context, records[name]) for name in order]
    return Subject(topic, safe_name(topic.lower(), 60), holdings, parts=wanted)


def _papers_of(context: Context, part: Part) -> list[str]:
    """The user may have given a part words to search for, or only a name."""
    ids = [parsed.id for parsed in map(arxiv.parse_arxiv_id, part.papers) if parsed]
    return ids or list(_search(context, " ".join(part.papers) or part.name))[:PAPERS_A_PART]


def _search(context: Context, topic: str, leads: Leads | None = None) -> dict[str, arxiv.Record]:
    """A title that a model remembers counts only if arXiv has it. Terms are joined, since each request waits."""
    titles = [arxiv.phrase("ti", title) for title in leads.titles[:MOST_TITLES]] if leads else []
    phrases = [arxiv.phrase("all", phrase) for phrase in leads.phrases[:MOST_PHRASES]] if leads else []
    groups = [*(titles[at : at + TITLES_A_QUERY] for at in range(0, len(titles), TITLES_A_QUERY)), phrases]
    queries = [*(" OR ".join(filter(None, group)) for group in groups), arxiv.all_words("all", topic)]
    return {record.id: record for query in queries for record in arxiv.search(context.fetcher, query, RESULTS)}


def _in_full(context: Context, record: arxiv.Record) -> Holding | None:
    try:
        source, document = load_paper(context.fetcher, record.id, record=record, trusted=False)
    except (NotFoundError, UnreadableError, FetchError):
        return None  # the page says which papers were read by their abstracts alone
    return Holding(alias=record.id, role="paper", source=source, document=document)


def _abstract(context: Context, record: arxiv.Record) -> Holding:
    source = arxiv.keep_record(context.store, record)
    return Holding(alias=record.id, role="record", source=source, document=read_document(context.store, source))
