"""Puts code's statements before the strong model, with their sources and the prose that bears on them."""

from collections.abc import Sequence
from functools import partial
from itertools import chain

from pydantic import BaseModel

from assay.errors import ReplyError
from assay.evidence.dossier import Dossier
from assay.evidence.editor import Editor
from assay.evidence.excerpts import noted
from assay.evidence.ids import parse_id
from assay.evidence.lookup import listing, selected
from assay.evidence.model import Claim
from assay.evidence.prose import subject_line
from assay.evidence.report import ReportSection, claim_groups
from assay.llm.messages import batches, estimate_tokens, fitting
from assay.llm.prompts import Prompt
from assay.release.fact_review.model import FactReview, Statement, Verdict
from assay.release.fact_review.statements import grounds_of, statements_in
from assay.release.retrieval.excerpts import words_of
from assay.threads import in_parallel

PROMPT = Prompt("assay.release", "review_facts", "subject", "evidence", "prose", "statements")
MOST_TOKENS = 22_000
# Shares of a call's room. The evidence has the rest.
STATEMENTS_SHARE, PROSE_SHARE = 0.3, 0.15
LEADS = 2  # passages looked up for each statement, in case code passed over one


class Objection(BaseModel):
    statement: int
    reason: str
    wrong: list[str]
    only_wording: bool = False


class Rulings(BaseModel):
    rejected: list[Objection] = []
    cannot_tell: list[int] = []
    accepted: list[int] = []


def review_statements(editor: Editor, sections: Sequence[ReportSection]) -> FactReview:
    """One call on the model and one on its scores; more only where a model's window is small."""
    statements = list(statements_in(sections, editor.dossier))
    room = min(MOST_TOKENS, editor.gateway.room("strong") - PROMPT.tokens - 300)
    calls = [
        batch
        for subject in dict.fromkeys(statement.subject for statement in statements)
        for batch in batches([s for s in statements if s.subject == subject], int(room * STATEMENTS_SHARE), _line)
    ]
    review = partial(_review, editor, _prose_in(sections), room)
    return FactReview(verdicts=list(chain.from_iterable(in_parallel(review, calls))))


def unreviewed(dossier: Dossier, sections: Sequence[ReportSection], why: str) -> FactReview:
    return FactReview(verdicts=[_without_verdict(statement, why) for statement in statements_in(sections, dossier)])


def _review(editor: Editor, prose: list[Claim], room: int, statements: list[Statement]) -> list[Verdict]:
    numbered = "\n".join(f"{number}. {_line(statement)}" for number, statement in enumerate(statements, 1))
    bearing = _bearing_on(statements, prose, int(room * PROSE_SHARE))
    written = "\n".join(map(noted, bearing))
    names = [*_sources(editor, statements), *(name for claim in bearing for name in claim.evidence)]
    evidence = selected(editor.dossier, names, room - estimate_tokens(numbered + written))
    messages = PROMPT(
        subject=subject_line(editor.dossier), evidence=listing(evidence), prose=written, statements=numbered
    )
    try:
        reply = editor.gateway.ask("strong", messages, Rulings, purpose=f"review facts on {statements[0].subject}")
    except ReplyError as error:
        return [_without_verdict(statement, str(error)) for statement in statements]
    return [_verdict(editor.dossier, statement, number, reply) for number, statement in enumerate(statements, 1)]


def _verdict(dossier: Dossier, statement: Statement, number: int, reply: Rulings) -> Verdict:
    """Of two rulings on one statement, the less favourable stands."""
    if objection := next((each for each in reply.rejected if each.statement == number), None):
        grounds = grounds_of(statement.evidence, dossier)
        wrong = [name for name in objection.wrong if name in grounds]
        why, alone = objection.reason, objection.only_wording and not objection.wrong
        return Verdict(statement=statement, outcome="withheld", reason=why, wrong=wrong, only_wording=alone)
    if number in reply.cannot_tell:
        return _without_verdict(statement, "The reviewer could not tell.")
    if number in reply.accepted:
        return Verdict(statement=statement, outcome="accepted")
    return Verdict(statement=statement, outcome="withheld", reason="The reviewer skipped it.", only_wording=True)


def _without_verdict(statement: Statement, why: str) -> Verdict:
    return Verdict(statement=statement, outcome="not reviewed", reason=why)


def _line(statement: Statement) -> str:
    return f"{statement.text} {{cites {', '.join(statement.evidence) or 'nothing'}}}"


def _sources(editor: Editor, statements: list[Statement]) -> list[str]:
    """Most wanted first. Code errs by what it overlooks, so a cell comes with its whole table, and a key with its
    whole config."""
    dossier = editor.dossier
    grounds = grounds_of((name for statement in statements for name in statement.evidence), dossier)
    items = [dossier.evidence[name] for name in grounds]
    tables = [parse_id(item.id).whole for item in items if item.kind == "cell"]
    configs = {item.source for item in items if item.kind == "config"}
    keys = [item.id for item in dossier.evidence.values() if item.source in configs]
    own = [holding.alias for holding in dossier.about(dossier.model_id)]
    leads = [item.id for s in statements for item in editor.lookup.search(s.text, limit=LEADS, within=own)]
    return [*tables, *grounds, *keys, *leads]


def _prose_in(sections: Sequence[ReportSection]) -> list[Claim]:
    """The sentences that passed code's check, without those that only repeat a computed value."""
    claims = (claim for section in sections for block in section.blocks for g in claim_groups(block) for claim in g)
    return [claim for claim in claims if claim.grade != "computed"]


def _bearing_on(statements: list[Statement], prose: list[Claim], tokens: int) -> list[Claim]:
    """Those that share the most words with some statement, in reading order."""
    stated = [words_of(statement.text) for statement in statements]

    def shared(claim: Claim) -> int:
        words = words_of(claim.text)
        return max(len(words & each) for each in stated)

    wanted = fitting(sorted(filter(shared, prose), key=shared, reverse=True), tokens, noted)
    return [claim for claim in prose if claim in wanted]
