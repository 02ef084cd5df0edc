"""One X-Ray, stage by stage."""

from pathlib import Path

from pydantic import BaseModel

from assay.evidence.editor import Editor
from assay.evidence.model import Claim, Evidence
from assay.llm.estimate import Tokens
from assay.reports.investigation import Tool
from assay.reports.look_ups import figure_tool, source_tools
from assay.reports.run import Run, derived
from assay.store.stages import Stage
from assay.xray import critique
from assay.xray.critique import Reviewed, Slots, Strand
from assay.xray.explanation import Explanation
from assay.xray.notes import PAPER_TOKENS, TOPIC_TOKENS, Notes, shards, take_notes
from assay.xray.outline import Plan, make_plan
from assay.xray.reader.adaptation import Adaptation
from assay.xray.reader.profile import Format
from assay.xray.subject import Subject
from assay.xray.words import Words
from assay.xray.writing import Written, write_section


class XrayOptions(BaseModel):
    subject: str
    out: Path
    format: Format = "html"
    code: str = ""
    language: str = "en"
    no_llm: bool = False


SUBJECT = Stage("subject", Subject)
READER = Stage("reader", Adaptation)
NOTES = Stage("notes", Notes)
"""Of each shard."""
PLAN = Stage("plan", Plan)
SECTION = Stage("section", Written)
"""Of each number in the plan."""
ADDITIONS = Stage("additions", critique.Additions)
REVIEWED = Stage("reviewed", Reviewed)
"""Of each strand."""


class XrayRun(Run[XrayOptions]):
    """A stage whose model failed leaves no result, and the later ones do without it."""

    kind, options_shape = "xray", XrayOptions
    usual_tokens = (("fast", Tokens(21_000, 6_000)), ("strong", Tokens(79_000, 12_000)))
    steps = ("divide", "gather", "read", "outline", "write", "review", "publish")

    @property
    def words(self) -> Words:
        return Words(self.options.language)

    @derived
    def subject(self) -> Subject:
        return self.get(SUBJECT)

    @derived
    def editor(self) -> Editor:
        assert self.context.gateway, "only the stages that ask a model have an editor"
        return Editor(self.context.gateway, self.subject.dossier)

    @derived
    def tools(self) -> list[Tool]:
        dossier, sees = self.subject.dossier, self.editor.gateway.sees_images("strong")
        return [*source_tools(dossier, self.editor.lookup), *([figure_tool(self.store, dossier)] if sees else [])]

    @derived
    def shards(self) -> list[list[Evidence]]:
        """None without a model to read them."""
        size, gateway = PAPER_TOKENS if self.subject.sheet else TOPIC_TOKENS, self.context.gateway
        return shards(self.subject.dossier, min(size, gateway.room("fast"))) if gateway else []

    @derived
    def notes(self) -> list[Notes]:
        return [self.find(NOTES.of(number)) or Notes() for number in range(len(self.shards))]

    @derived
    def sections(self) -> list[Written]:
        planned = enumerate(self.get(PLAN).sections)
        return [self.find(SECTION.of(number)) or Written(plan=section) for number, section in planned]

    @derived
    def prose(self) -> Slots:
        return critique.check_prose(self.editor, self.get(PLAN), self.sections)

    def read(self, number: int) -> Notes:
        return self.put(NOTES.of(number), take_notes(self.editor, self.shards[number]))

    def outline(self) -> Plan:
        plan = make_plan(self.editor, self.tools, self.subject, self._noted(), self.get(READER), self.words)
        return self.put(PLAN, plan)

    def write(self, number: int) -> Written:
        plan = self.get(PLAN)
        reader = f"Write everything, labels included, in {self.words.language}. {self.get(READER).background}"
        written = write_section(self.editor, self.tools, self.subject, plan, plan.sections[number], reader)
        return self.put(SECTION.of(number), written)

    def review_completeness(self) -> critique.Additions:
        found = critique.find_additions(self.editor, self.prose, self._noted(), self.sections)
        return self.put(ADDITIONS, critique.Additions(slots=found))

    def review(self, strand: Strand) -> Reviewed:
        match strand:
            case Strand.PROSE:
                reviewed = critique.review_prose(self.editor, strand, self.prose)
            case Strand.ADDITIONS:
                additions = self.find(ADDITIONS) or critique.Additions()
                reviewed = critique.review_prose(self.editor, strand, additions.slots)
            case Strand.CAPTIONS:
                reviewed = critique.review_captions(self.editor, self.sections)
            case Strand.LABELS:
                reviewed = critique.review_labels(self.editor, self.sections)
        return self.put(REVIEWED.of(strand), reviewed)

    def explanation(self) -> Explanation:
        plan = self.find(PLAN)
        return Explanation(
            self.context,
            self.subject,
            self.words,
            plan,
            checker=self.editor.checker if plan else None,
            notes=self.notes,
            sections=self.sections if plan else [],
            reviewed=critique.joined(self.find(REVIEWED.of(strand)) or Reviewed() for strand in Strand),
            gaps=[str(loss) for loss in self.losses()],
        )

    def _noted(self) -> list[Claim]:
        return [claim for notes in self.notes for claim in notes.claims]
