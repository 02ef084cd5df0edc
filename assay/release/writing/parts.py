"""The parts of the written report: what each is to say, at what length, and which writer has it."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Literal

from assay.release.analysis.model import Analysis
from assay.release.options import Mode
from assay.release.retrieval.briefs import Topic
from assay.release.synthesis.notes import Technique

Writer = Literal["techniques", "model", "results", "report"]
TAUGHT_WHEN_QUICK = 3
ALL_WORDS = 2_700
"""With the tables, that makes a body of under 4,000."""
SPARE_WORDS, MOST_EXTRA_WORDS = 450, 180  # which the thesis shares out, and the most for one part
MECHANISM_WORDS, TEXTBOOK_WORDS = 210, 60


@dataclass(frozen=True)
class Part:
    key: str
    title: str
    writer: Writer
    words: int
    covers: str
    """For the outline, which tells the other writers what to leave alone."""
    task: str
    topics: tuple[Topic, ...] = ()
    computed: tuple[str, ...] = ()
    """How the names of the computed values that it is given start."""
    searches: tuple[str, ...] = ()
    """For what it always needs, whatever the readers noted."""
    technique: Technique | None = None
    when_quick: bool = False

    @property
    def appetite(self) -> int:
        """Its claim on a prompt's room. Tables of scores take twice the room of prose, for each word written."""
        return self.words * (2 if self.key == "benchmarks" else 1)


SUMMARY = Part(
    "summary",
    "Executive Summary",
    "results",
    190,
    "the thesis in brief",
    "Three paragraphs that can be read alone, in plain words. A panel after the first lists size, context, licence "
    "and hardware. First, what this release is, the thesis, and how it stands against its nearest rival. Then the few "
    "changes that account for it, each with what it buys in one figure, and how much is really new. Last, where the "
    "evidence is narrower than the makers' claims, and who should choose the model over what.",
    computed=("kind-", "parameters", "active-parameters", "config-diff"),
    when_quick=True,
)
BODY = (
    Part(
        "architecture",
        "Architecture Deep Dive",
        "model",
        230,
        "the path through the model, the inherited techniques, and where the parameters and memory go",
        "Follow one input through the model, explaining the inherited components as they are met and saying which "
        "release each comes from. New ones get a clause. An inherited mechanism that the makers reworked, or sell this "
        "release on, gets a paragraph: how it works, what changed, and what that buys. Then what the sizes imply: the "
        "share of the parameters that the largest part holds, and what a long input costs beside the predecessor."
        " A diagram and tables give the sizes, so do not recite them. If the "
        "config equals the predecessor's, say so first.",
        topics=("architecture",),
        computed=("kind-", "config-diff", "parameters", "active-", "shape-", "kv-", "ratio-", "prev-kv-per", "has-"),
    ),
    Part(
        "training",
        "How it was trained",
        "model",
        210,
        "data, stages and compute",
        "The data, the stages in order with their sizes, the post-training, and the compute, with what changed from "
        "the predecessor's recipe, and any failure or lesson that the makers report. A new technique gets a "
        "clause, even one that is a whole pipeline of stages.",
        topics=("training",),
        searches=("training hardware GPU hours cluster cost",),
    ),
    Part(
        "benchmarks",
        "Benchmark Analysis",
        "results",
        330,
        "wins and losses against rivals and the predecessor, noise, and the conditions of the scores",
        "Lead with the nearest rivals: the count of wins and losses, the sizes of the margins, and the kinds of task "
        "on which each side leads. Then which leads are within noise, what the settings or averages hide, and what "
        "anyone independent found. Then what the makers' other tables of results add, such as those of a base model, "
        "other languages or long inputs. A predecessor of a very different size gets one sentence. Interpret and do "
        "not recite, for a table gives the scores. Take counts from a record or a tally, and bind scores and their "
        "differences to the tables' cells. Code lists where the sources disagree: mention it only if it changes a "
        "ranking. If the makers publish no scores for this release, say in 100 words what they offer instead, and what "
        "that can and cannot show.",
        topics=("benchmarks",),
        searches=("evaluation setup settings baselines",),
        when_quick=True,
    ),
    Part(
        "deployment",
        "Deployment and Use Cases",
        "model",
        290,
        "who should adopt it over what, hardware, serving, the licence, and what to test first",
        "Open with the advice: who should choose this model over which alternative, and who should not. Then what it "
        "takes to run: the hardware that the makers or a framework name, before any estimate of code's; the software "
        "and the settings that matter; and what an advertised result needs that a default set-up lacks. Then the "
        "licence, and what it allows and requires. End with what to test first.",
        topics=("deployment",),
        computed=("hub-licence", "hub-gated", "hub-task", "kind-", "file-", "weights", "gpus", "kv-", "context"),
        searches=("license commercial use", "GPUs hardware memory to serve", "recommended settings usage"),
    ),
    Part(
        "lineage",
        "Lineage and Competitors",
        "results",
        90,
        "the family's direction, and the peers' sizes, designs and licences",
        "The direction that the family has taken, and how the model differs from its peers in size, design and "
        "licence, with size standing for cost where no price is given. Leave scores to the Benchmark Analysis, and "
        "leave out peers of which you have nothing. Code adds the timeline.",
        topics=("lineage",),
        computed=("timeline", "step-", "ratio-", "prev-parameters", "prev-active-", "prev-context"),
    ),
    Part(
        "limitations",
        "Limitations & Caveats",
        "results",
        160,
        "admitted limits, what is not disclosed, and who measured the results",
        "The limits that the authors admit, then what they did not test or disclose and why each gap matters, the "
        "weightiest first. Say once who measured the results. Be specific to this release, and repeat no doubt that "
        "another section raises. Code lists the disagreements between sources.",
        topics=("limitations",),
        computed=("gap-", "dropped"),
        searches=("limitations future work",),
    ),
)


def parts_for(analysis: Analysis, mode: Mode, *, one_writer: bool = False) -> list[Part]:
    """In the report's order, each as long as the thesis makes it."""
    notes, quick = analysis.notes, mode is Mode.QUICK
    taught = [_teaching(technique) for technique in notes.new[: TAUGHT_WHEN_QUICK if quick else None]]
    body = [
        part for part in BODY if (part.when_quick or not quick) and (part.key != "training" or notes.facts("training"))
    ]
    shares: Counter[str] = Counter()
    for finding in analysis.findings:
        shares[finding.part] += finding.share
    parts = [*taught, *body]
    extra = {key: min(MOST_EXTRA_WORDS, SPARE_WORDS * share // (shares.total() or 1)) for key, share in shares.items()}
    words = [part.words + extra.get(part.key, 0) for part in parts]
    scale = min(1, (ALL_WORDS - SUMMARY.words) / sum(words))
    parts = [SUMMARY, *(replace(p, words=int(n * scale) // 10 * 10) for p, n in zip(parts, words, strict=True))]
    return [replace(part, writer="report") for part in parts] if one_writer else parts


def _teaching(technique: Technique) -> Part:
    if technique.is_textbook:
        words, covers = TEXTBOOK_WORDS, "a known technique that is new to this family"
        task = (
            "It is well known, and new only to this family. Say in a sentence or two what it does, then what is "
            "particular to its use here, and what that buys and costs. It needs no worked example."
        )
    else:
        words, covers = MECHANISM_WORDS, "the mechanism, its origins and its evidence"
        origin = "was first proposed with this release" if technique.status == "invented" else "is from earlier work"
        task = (
            f"It {origin}. Start from the difficulty, and what the predecessor did about it. Then the mechanism, step "
            "by step, with its key equation or figure and a worked example. Say what is borrowed, and from whom. End "
            "with the evidence: what was measured on which model, what that leaves open, and what is traded away."
        )
    return Part(technique.key, technique.title, "techniques", words, covers, task, technique=technique, when_quick=True)
