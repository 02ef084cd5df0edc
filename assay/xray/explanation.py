"""One X-Ray, stage by stage. Call the stages in the order in which they stand here."""

from functools import cached_property

from assay.context import Context
from assay.errors import ModelError
from assay.evidence.editor import Editor
from assay.evidence.model import Claim, Evidence
from assay.llm.losses import by_cause
from assay.xray import critique
from assay.xray.notes import PAPER_TOKENS, TOPIC_TOKENS, Notes, shards, take_notes
from assay.xray.outline import Plan, make_plan
from assay.xray.reader.adaptation import Adaptation
from assay.xray.subject import Subject
from assay.xray.words import Words
from assay.xray.writing import Written, write_section


class Explanation:
    """Shards may be read side by side, and so may sections be written. Without a plan, it is a reading sheet."""

    def __init__(self, context: Context, subject: Subject, reader: Adaptation, words: Words) -> None:
        self.context, self.subject, self.reader, self.words = context, subject, reader, words
        self.notes: dict[int, Notes] = {}
        self.plan: Plan | None = None
        self.sections: list[Written] = []
        self.reviewed = critique.Reviewed()
        self.failed_stages: list[tuple[str, ModelError]] = []
        self._additions: critique.Slots = {}

    @property
    def gaps(self) -> list[str]:
        """What a failing model left undone, and why: whole stages, and calls that a stage went on without."""
        unanswered = self.context.gateway.unanswered() if self.context.gateway else []
        named = [error for _, error in self.failed_stages]
        undone = [*self.failed_stages, *((purpose, error) for purpose, error in unanswered if error not in named)]
        return [str(loss) for loss in by_cause((what, str(error)) for what, error in undone)]

    @cached_property
    def editor(self) -> Editor:
        assert self.context.gateway, "only the stages that ask a model have an editor"
        return Editor(self.context.gateway, self.subject.dossier)

    @cached_property
    def shards(self) -> list[list[Evidence]]:
        size = PAPER_TOKENS if self.subject.sheet else TOPIC_TOKENS
        return shards(self.subject.dossier, min(size, self.editor.gateway.room("fast")))

    def read(self, number: int) -> None:
        self.notes[number] = take_notes(self.editor, self.shards[number])

    def outline(self) -> None:
        self.plan = make_plan(self.editor, self.subject, self._noted(), self.reader, self.words)
        self.sections = [Written(plan=section) for section in self.plan.sections]

    def write(self, number: int) -> None:
        assert self.plan, "the outline comes first"
        reader = f"Write everything, labels included, in {self.words.language}. {self.reader.background}"
        self.sections[number] = write_section(self.editor, self.subject, self.plan, self.plan.sections[number], reader)

    def review_completeness(self) -> None:
        self._additions = critique.find_additions(self.editor, self._prose, self._noted(), self.sections)

    def review_claims(self) -> None:
        self.reviewed = critique.review(self.editor, self._prose | self._additions, self.sections)

    @cached_property
    def _prose(self) -> critique.Slots:
        assert self.plan, "the outline comes first"
        return critique.check_prose(self.editor, self.plan, self.sections)

    def _noted(self) -> list[Claim]:
        return [claim for _, notes in sorted(self.notes.items()) for claim in notes.claims]
