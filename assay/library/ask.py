"""Answers a question from the store. A model looks things up and writes, and the editor checks and reviews it."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field

from assay.context import Context
from assay.errors import ModelError, UsageError
from assay.evidence.bindings import read_marks
from assay.evidence.dossier import Dossier
from assay.evidence.editor import Editor
from assay.evidence.lookup import listing as listed
from assay.evidence.lookup import shown
from assay.evidence.model import Claim, Evidence, computed
from assay.evidence.prose import BINDING, Draft, Sentence, WrittenParagraph
from assay.evidence.scores import find_benchmarks
from assay.library.catalogue import Listing, find_report, list_reports, releases_named_in
from assay.library.ledger import Account, read_ledger
from assay.library.shelf import Shelf
from assay.library.tools import HITS, MOST_LISTED, library_tools, score_lines
from assay.llm.gateway import Gateway
from assay.llm.messages import fitting
from assay.llm.prompts import Prompt
from assay.reports.investigation import Inquiring, Investigation
from assay.store.search import MOST_TERMS

PROMPT = Prompt("assay.library", "ask", "binding", "library", "evidence", "scores", "question")
ROUNDS, LONGEST_QUESTION, MOST_ACCOUNTS = 4, 2000, 20
OPENING_TOKENS, MOST_TOKENS = 14_000, 45_000

Outcome = Literal["answered", "declined", "unverified", "no model", "model failed"]
REMARKS: dict[Outcome, str] = {
    "declined": "The stored reports cannot answer this.",
    "unverified": "No answer passed the checks against the sources, so none is given.",
    "no model": "No language model is in use, so no answer is written. These are the best matches in the store.",
    "model failed": "The language model failed, so no answer is written. These are the best matches in the store.",
}


class Reply(Inquiring):
    answerable: bool = Field(False, description="Whether the library settles the question.")
    sentences: list[Sentence] = Field([])


class Citation(BaseModel):
    id: str
    """As the sentences cite it."""
    report: str | None
    """The subject of the report that it is from."""
    run_id: str | None
    evidence: str | None
    """Its id in that report."""
    place: str
    text: str
    link: str | None


class Answer(BaseModel):
    question: str
    outcome: Outcome
    answered: bool = False
    answer: str
    """The sentences, or why there are none."""
    sentences: list[Claim] = []
    evidence: list[Citation] = []
    """What the sentences cite. Without sentences, the best matches."""
    scores: list[Account] = []
    """Without sentences, the ledger's rows for the models and benchmarks that the question names."""
    removed: int = 0
    """Sentences that failed the checks."""
    error: str | None = None
    dossier: Dossier = Field(exclude=True, repr=False)


def answer_question(context: Context, question: str, models: Sequence[str] = ()) -> Answer:
    """`models` limits it to those reports. Only the store is read: nothing is fetched."""
    question = " ".join(question.encode(errors="replace").decode().replace("\0", " ").split())
    if not any(map(str.isalnum, question)) or len(question) > LONGEST_QUESTION:
        raise UsageError(f"Ask a question of at most {LONGEST_QUESTION:,} characters, such as: which model fits 24 GB?")
    shelf = Shelf(context.store, [find_report(context.store, model) for model in models])
    if not list_reports(context.store, limit=1).total:
        empty = "The store has no reports yet, so it cannot answer this. Add one with `assay research ORG/MODEL`."
        return Answer(question=question, outcome="declined", answer=empty, dossier=Dossier())
    named = shelf.only or releases_named_in(context.store, question)
    matches = _best_matches(shelf, question, named)
    if context.gateway is None:
        return _without_sentences(shelf, question, "no model", named, matches)
    try:
        written = _write(context.gateway, shelf, question, named, matches)
    except ModelError as error:
        failed = _without_sentences(shelf, question, "model failed", named, matches)
        return failed.model_copy(update={"error": str(error)})
    if written is None:
        return Answer(question=question, outcome="declined", answer=REMARKS["declined"], dossier=Dossier())
    draft, dossier = written
    claims = [line.published() for line in draft.lines()]
    cited = [dossier.evidence[name] for name in dict.fromkeys(name for claim in claims for name in claim.evidence)]
    removed = sum(row.outcome == "removed" for row in draft.audit)
    # With nothing of the store's behind it, an answer came from the model's memory.
    if not draft.holds or not any(shelf.origin(item.id) for item in cited):
        return _without_sentences(shelf, question, "unverified", named, matches).model_copy(update={"removed": removed})
    return Answer(
        question=question,
        outcome="answered",
        answered=True,
        answer=" ".join(claim.text for claim in claims),
        sentences=claims,
        evidence=[_citation(shelf, dossier, item) for item in cited],
        removed=removed,
        dossier=dossier,
    )


def _best_matches(shelf: Shelf, question: str, named: list[Listing]) -> list[Evidence]:
    words = " ".join(question.replace('"', " ").split()[:MOST_TERMS])
    within = [item for listing in named for item in shelf.search_in(listing, words, max(2, HITS // len(named)))]
    found = within or shelf.search(words, HITS)
    # The report with the most matches is likeliest to be the one meant.
    holders = {item.id: origin[0].run_id for item in found if (origin := shelf.origin(item.id))}
    counts = Counter(holders.values())
    return sorted(found, key=lambda item: -counts[holders[item.id]])


def _accounts(shelf: Shelf, question: str, named: list[Listing]) -> list[Account]:
    """The ledger's, on the benchmarks that the question names."""
    benchmarks = dict.fromkeys(mention.name for mention in find_benchmarks(question))
    models = [listing.subject for listing in named] or [""]
    accounts = [one for model in models for name in benchmarks for one in read_ledger(shelf.store, model, name)]
    return sorted(accounts, key=lambda account: not account.entries[0].is_own)


def _write(
    gateway: Gateway, shelf: Shelf, question: str, named: list[Listing], matches: list[Evidence]
) -> tuple[Draft, Dossier] | None:
    """The reviewed answer with its evidence, or None if the model finds that the store cannot answer."""
    page = list_reports(shelf.store, limit=MOST_LISTED)
    total, room = len(shelf.only) or page.total, min(OPENING_TOKENS, gateway.room("strong") // 3)
    sheets = list(dict.fromkeys(map(shelf.sheet, shelf.only or [*named, *page.listings])))
    sheets = fitting(sheets, room // 2, shown)
    extent = "All are listed." if len(sheets) >= total else f"Only {len(sheets)} are listed: use `list` for the others."
    opening = [*sheets, *fitting(matches, room // 2, shown)]
    asked = computed("question", f"The reader's question, which is no evidence of any fact: {question}")
    messages = PROMPT(
        binding=BINDING,
        library=f"Reports to answer from: {total}. {extent}",
        evidence=listed([asked, *opening]),
        scores="\n".join(score_lines(shelf, _accounts(shelf, question, named), MOST_ACCOUNTS)) or "None.",
        question=question,
    )
    seen = {item.id: item for item in opening}
    investigation = Investigation(gateway, library_tools(shelf), ROUNDS, most_tokens=MOST_TOKENS, seen=seen)
    reply = investigation.ask(messages, Reply, "answer")
    if not (reply.answerable and reply.sentences):
        return None
    places = [figure.place for sentence in reply.sentences for figure in read_marks(sentence.text)[1]]
    cited = [*places, *(name.strip("[] ") for sentence in reply.sentences for name in sentence.evidence)]
    # The reviewer may know a better place among what code worked out.
    calculations = [name for name, item in investigation.seen.items() if item.kind == "computed"]
    editor = Editor(gateway, shelf.gathered([*cited, *calculations], [asked]))
    draft = editor.review(editor.draft("answer", [WrittenParagraph(sentences=reply.sentences)]))
    return editor.refine(draft, lint=lambda _: []), editor.dossier


def _without_sentences(
    shelf: Shelf, question: str, outcome: Outcome, named: list[Listing], matches: list[Evidence]
) -> Answer:
    holders = [origin[0] for item in matches if (origin := shelf.origin(item.id))]
    listings = named or holders[:1]
    sheets = [shelf.sheet(listing) for listing in listings if listing.kind == "research"]
    dossier = shelf.gathered(item.id for item in matches)
    return Answer(
        question=question,
        outcome=outcome,
        answer=REMARKS[outcome],
        evidence=[_citation(shelf, dossier, item) for item in [*sheets, *matches]],
        scores=_accounts(shelf, question, named)[:MOST_ACCOUNTS],
        dossier=dossier,
    )


def _citation(shelf: Shelf, dossier: Dossier, item: Evidence) -> Citation:
    listing, name = shelf.origin(item.id) or (None, None)
    holding = dossier.holding(item.source)
    return Citation(
        id=item.id,
        report=listing.subject if listing else None,
        run_id=listing.run_id if listing else None,
        evidence=name,
        place=item.place,
        text=item.text,
        link=holding.source.link if holding else None,
    )
