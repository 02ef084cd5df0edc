"""The parts of the written report: what each writer is asked for, and what it is given."""

import re
from dataclasses import dataclass

from assay.release.options import Mode
from assay.release.retrieval.briefs import Topic
from assay.release.synthesis.notes import Notes, Technique

TAUGHT_WHEN_QUICK = 3


@dataclass(frozen=True)
class Part:
    key: str
    title: str
    task: str
    topics: tuple[Topic, ...] = ()
    computed: str = "(?!)"
    """Matches the names of the computed values that it is given."""
    passages: int = 1_500
    """Tokens of source text that it is given beside the notes."""
    technique: Technique | None = None
    inferences: bool = False
    """Whether it also gets the notes' inferences on other topics, which are mostly doubts."""
    when_quick: bool = False

    def wants(self, name: str) -> bool:
        return bool(re.match(self.computed, name))


SUMMARY = Part(
    "summary",
    "Executive Summary",
    "the Executive Summary, in two or three paragraphs and about 200 words. It follows a panel that already lists "
    "size, context, licence, hardware and the largest score changes. Open with the one thing that this release is "
    "really about, in plain words. Then say what it buys, what it costs or leaves unproven, and who should care.",
    topics=("architecture", "training", "benchmarks", "deployment", "limitations"),
    computed=r"kind-|parameters$|active-parameters|context|config-diff|score-tally|card-and-paper",
    passages=0,
    when_quick=True,
)
BODY = (
    Part(
        "architecture",
        "Architecture Deep Dive",
        "the Architecture Deep Dive, in four to six paragraphs and about 500 words. Follow one token through the "
        "model, explaining each component as it is met, with its exact sizes. Teach the inherited techniques here, "
        "and say which release each comes from. Mention the new ones in a clause, since they have sections of their "
        "own. If the config equals the predecessor's, say so first. Tables of the config and its changes follow.",
        topics=("architecture",),
        computed=r"kind-(?!card)|parameters|active-|shape-|has-|config-diff|change-|kv-per-token|context",
        passages=2_000,
    ),
    Part(
        "training",
        "How it was trained",
        "how the model was trained, in three to five paragraphs and about 400 words: the data, the stages in order "
        "with their sizes, the post-training, and the compute and cost. Say what is not disclosed. The new "
        "techniques have sections of their own, so give each a clause, even one that is a whole pipeline of stages. "
        "If little is left to tell, be brief.",
        topics=("training",),
    ),
    Part(
        "benchmarks",
        "Benchmark Analysis",
        "the Benchmark Analysis, in three or four paragraphs and about 350 words. The full tables follow your text, so "
        "interpret and do not recite: where the model really gains or loses, which differences are within noise, what "
        "the settings hide, and whether anyone independent confirms it. Say in a few words what each benchmark you "
        "name measures, if the sources tell or it is common knowledge. "
        "Where sources disagree, give both values and places.",
        topics=("benchmarks",),
        passages=2_500,
        when_quick=True,
    ),
    Part(
        "deployment",
        "Deployment and Use Cases",
        "Deployment and Use Cases, in three or four paragraphs and about 350 words: who the model is for and who it is "
        "not for, its inputs, outputs and modes, the hardware and software needed to serve it with the settings that "
        "matter, and the licence with what it allows and requires in practice. A memory table follows your text.",
        topics=("deployment",),
        computed=r"kind-|file-|hub-(?:licence|task|gated)|weights|gpus|kv-|ratio-(?:kv|weights)|context",
    ),
    Part(
        "lineage",
        "Lineage and Competitors",
        "Lineage and Competitors, in two or three paragraphs and about 280 words: what changed from release to release "
        "in this family, and how the model stands against its peers in cost and performance, using size and active "
        "parameters as the cost where no price is given. If you have nothing on peers, leave them out. Leave the "
        "comparison of scores with the predecessor to the Benchmark Analysis. "
        "Code adds the timeline and how the predecessor was chosen.",
        topics=("lineage",),
        computed=r"timeline|step-|(?:prev-)?(?:active-)?parameters$|prev-context|ratio-|config-diff",
        passages=2_000,
    ),
    Part(
        "limitations",
        "Limitations & Caveats",
        "Limitations and Caveats, in two or three paragraphs and about 250 words: the limits that the authors admit, "
        "what they did not test or disclose, and what a user should check before relying on the model. Be specific to "
        "this release, and leave scores and serving flags to their own parts. "
        "Code adds the disagreements between sources, and says which figures are the vendor's own.",
        topics=("limitations",),
        inferences=True,
        computed=r"gap-|dropped",
    ),
)


def parts_for(notes: Notes, mode: Mode) -> list[Part]:
    quick = mode is Mode.QUICK
    taught = [_teaching(technique) for technique in notes.new[: TAUGHT_WHEN_QUICK if quick else None]]
    body = [part for part in BODY if part.when_quick or not quick]
    return [SUMMARY, *taught, *(part for part in body if part.key != "training" or notes.facts("training"))]


def _teaching(technique: Technique) -> Part:
    origin = "was first proposed with this release" if technique.status == "invented" else "this release adopts"
    return Part(
        technique.key,
        technique.title,
        f"the section on {technique.title}, which {origin}. Write two to four flowing paragraphs, about 330 words, "
        "and fewer if the sources say little. Start from the difficulty, shown on a concrete case in which a first "
        "attempt falls short. Then the mechanism, step by step, with an analogy and its exact settings, showing the "
        "key equation or figure if there is one. Then the earlier work it builds on, what it trades away, and the "
        "evidence that it works. Give the verification status once: who measured it, and on which model. "
        "Other sections follow this plan too, so avoid stock phrases such as 'the obvious fix' and 'the price is'.",
        passages=4_000,
        technique=technique,
        when_quick=True,
    )
