"""Turns the briefs into notes. The strong model arranges, connects and looks up; code carries the figures."""

import re
from collections.abc import Sequence

from pydantic import BaseModel

from assay.errors import ReplyError
from assay.evidence.editor import Editor
from assay.evidence.excerpts import noted
from assay.evidence.lookup import listing, selected
from assay.evidence.prose import Sentence, WrittenParagraph, subject_line
from assay.llm.messages import batches, estimate_tokens, fitting
from assay.llm.parallel import in_parallel
from assay.llm.prompts import Prompt
from assay.release.retrieval.briefs import Brief, Fact, Topic
from assay.release.retrieval.excerpts import best_of
from assay.release.retrieval.reading import Reported, checked_facts
from assay.release.synthesis.notes import TOPIC_TITLES, Dropped, Group, Notes

ORGANISE = Prompt("assay.release", "organise", "subject", "topic", "findings", "open_points")
LOOK_UP = Prompt("assay.release", "look_up", "subject", "searches", "evidence")
FINDINGS_TOKENS = 12_000
LOOKUP_TOKENS = 2_200
HITS_A_SEARCH = 3
WORTH_ORGANISING = 6
_NUMBER = re.compile(r"(?<![\w.-])[0-9]{1,3}(?![\w%]|[.,]\d)")


class Heading(BaseModel):
    heading: str
    findings: list[int]


class Omission(BaseModel):
    finding: int
    why: str


class Arrangement(BaseModel):
    groups: list[Heading]
    dropped: list[Omission] = []
    insights: list[Sentence] = []
    lookups: list[str] = []


class Found(BaseModel):
    facts: list[Reported]


def facts_on(topic: Topic, briefs: Sequence[Brief]) -> list[Fact]:
    facts = {fact.claim.text: fact for brief in briefs for fact in brief.facts if fact.topic == topic}
    return list(facts.values())


def gathered_notes(topic: Topic, briefs: Sequence[Brief]) -> Notes:
    """The briefs' facts as they are."""
    return Notes(groups=[Group(topic=topic, heading="", facts=facts_on(topic, briefs))])


def topic_notes(editor: Editor, topic: Topic, briefs: Sequence[Brief]) -> Notes:
    """A fact stays in the notes unless the model drops it by number, with a reason."""
    facts = facts_on(topic, briefs)
    if len(facts) < WORTH_ORGANISING:
        return gathered_notes(topic, briefs)
    room = min(FINDINGS_TOKENS, editor.gateway.room("strong") - ORGANISE.tokens - 600)
    readers = [brief for brief in briefs if any(fact.topic == topic for fact in brief.findings)]
    open_points = fitting((point for brief in readers for point in brief.unconfirmed[:2]), 300)
    runs = batches(facts, room, lambda fact: f"000. {noted(fact.claim)}")
    return merged(in_parallel(lambda run: _organised(editor, topic, run, open_points), runs))


def merged(parts: Sequence[Notes]) -> Notes:
    judged = next((part for part in parts if part.techniques), Notes())
    return Notes(
        techniques=judged.techniques,
        summaries=judged.summaries,
        groups=[group for part in parts for group in part.groups],
        dropped=[row for part in parts for row in part.dropped],
        rejected=[row for part in parts for row in part.rejected],
        remarks=[remark for part in parts for remark in part.remarks],
    )


def _organised(editor: Editor, topic: Topic, facts: list[Fact], open_points: list[str]) -> Notes:
    messages = ORGANISE(
        subject=subject_line(editor.dossier),
        topic=TOPIC_TITLES[topic],
        findings="\n".join(f"{number}. {noted(fact.claim)}" for number, fact in enumerate(facts, 1)),
        open_points="\n".join(open_points),
    )
    try:
        arrangement = editor.gateway.ask("strong", messages, Arrangement, purpose=f"organise {topic}")
    except ReplyError as error:
        return Notes(groups=[Group(topic=topic, heading="", facts=facts)], remarks=[str(error)])
    notes, left = Notes(), dict(enumerate(facts, 1))
    for omission in arrangement.dropped:
        words = _NUMBER.sub("", omission.why).strip()  # its numbers point at findings
        if omission.finding in left and words and editor.checker.check_label(words).publishable:
            notes.dropped.append(Dropped(fact=left.pop(omission.finding), why=_reason(omission.why, facts)))
    for group in arrangement.groups:
        heading = group.heading if editor.checker.check_label(group.heading).publishable else "Findings"
        members = [left.pop(number) for number in dict.fromkeys(group.findings) if number in left]
        notes.groups.append(Group(topic=topic, heading=heading, facts=members))
    notes.groups.append(Group(topic=topic, heading="Other findings", facts=list(left.values())))

    insights = editor.draft(f"notes {topic}", [WrittenParagraph(sentences=[s]) for s in arrangement.insights])
    sound = [Fact(claim=line.published(), topic=topic, weight=2) for line in insights.lines() if line.check.publishable]
    notes.groups.append(Group(topic=topic, heading="Connections", facts=[f for f in sound if f.claim.evidence]))
    notes.rejected += insights.failures()
    return merged([notes, _looked_up(editor, topic, arrangement.lookups[:4], facts)])


def _reason(why: str, facts: list[Fact]) -> str:
    """The notes do not number their facts, so a reason that points at one says which."""
    numbers = [int(found) for found in _NUMBER.findall(why)]
    pointed = [" ".join(facts[n - 1].claim.text.split()[:12]) for n in numbers[:1] if 1 <= n <= len(facts)]
    return f"{why} (“{pointed[0]}…”)" if pointed else why


def _looked_up(editor: Editor, topic: Topic, searches: list[str], known: list[Fact]) -> Notes:
    dossier = editor.dossier
    within = [
        holding.alias for holding in dossier.holdings if topic == "lineage" or holding.subject == dossier.model_id
    ]
    cited = {name for fact in known for name in fact.claim.evidence}
    ranked = [editor.lookup.search(search, limit=2 * HITS_A_SEARCH, within=within) for search in searches]
    unseen = [[item.id for item in hits if item.id not in cited][:HITS_A_SEARCH] for hits in ranked]
    by_rank = [hits[rank] for rank in range(HITS_A_SEARCH) for hits in unseen if rank < len(hits)]
    asked = "\n".join(search[:200] for search in searches)
    room = min(LOOKUP_TOKENS, editor.gateway.room("strong") - LOOK_UP.tokens - estimate_tokens(asked) - 100)
    if not (evidence := selected(dossier, by_rank, room)):
        return Notes()
    messages = LOOK_UP(subject=subject_line(dossier), searches=asked, evidence=listing(evidence))
    try:
        found = editor.gateway.ask("strong", messages, Found, purpose=f"look up {topic}")
    except ReplyError as error:
        return Notes(remarks=[str(error)])
    facts, rejected = checked_facts(dossier, editor.checker, found.facts, f"notes {topic}")
    facts = best_of(facts, len(facts), already=[fact.claim.text for fact in known])
    return Notes(groups=[Group(topic=topic, heading="Looked up", facts=facts)], rejected=rejected)
