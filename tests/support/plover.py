"""An invented paper, and a model that explains it."""

import re
import uuid
from importlib.resources import files

from assay.context import Context
from assay.render.annotations import EMPTY
from assay.render.html.shell import asset
from assay.sources.http import Fetcher
from assay.store.runs import start_run
from assay.xray.critique import Strand
from assay.xray.reader.adaptation import Adaptation
from assay.xray.run import READER, SUBJECT, XrayRun
from assay.xray.subject import open_paper

PAPER = r"""\documentclass{article}
\title{Plover: Thin Updates for Wide Layers}
\begin{document}
\maketitle
\begin{abstract}
We propose Plover, which adapts a frozen layer with a thin update. It reaches 71.5 accuracy on Shorebench
and trains 40 times faster.
\end{abstract}
\section{Introduction}
Tuning every weight of a wide layer needs a full copy for each task. We believe that the change is simple.
We also hypothesize that one direction is enough. Earlier studies show that copies are costly to store and to serve.
\section{Method}
Plover keeps the weight matrix frozen and learns two thin vectors, whose outer product is added to it.
\begin{equation}
h = W x + b a^\top x
\end{equation}
We prove that the update can be merged into the layer, so that serving costs nothing extra.
\section{Results}
We observe that Plover matches full tuning. Each score is the mean of five runs with different seeds.
\begin{table}
\caption{Accuracy and training cost of each method.}
\begin{tabular}{lccc}
\hline
Method & Shorebench & Dunebench & Hours \\ \hline
Full tuning & 71.2 $\pm$ 0.4 & 60.1 $\pm$ 0.1 & 12 \\
Plover & 71.5 $\pm$ 0.5 & 63.0 $\pm$ 0.2 & 3 \\ \hline
\end{tabular}
\end{table}
\appendix
\section{Ablations}
Without the second vector, training stalls at once on every task that we tried, and it never recovers, whatever
the learning rate, the batch size or the length of the schedule that is used for it.
\end{document}
"""


def said(text, *evidence, basis="explanation"):
    return {"text": text, "evidence": [f"paper.{name}" for name in evidence], "basis": basis}


def step(name, expression, label="", symbol=""):
    return {"name": name, "expression": expression, "label": label, "symbol": symbol}


EXAMPLE = {
    "title": "A thin update",
    "inputs": [step("W", "[[1, 2], [0, 1]]"), step("a", "[1, 1]"), step("b", "[2, 0]"), step("x", "[3, 1]")],
    "baseline": {"label": "Full tuning", "steps": [step("g", "(W + outer(b, a)) @ x", "Change every weight")]},
    "method": {"label": "Plover", "steps": [step("h", "W @ x + b * (a @ x)", "Add the thin path")]},
    "holds": ["g == h"],
    "lesson": [said("Both ways give the same output.")],
}
PLOT = {
    "kind": "plot",
    "x": {"name": "d", "label": "Width", "values": [2, 4, 8, 16]},
    "y_label": "Trained weights",
    "slider": {"name": "r", "label": "Directions r", "values": [1, 2, 4]},
    "series": [
        {"label": "Full tuning", "role": "baseline", "expression": "d ** 2"},
        {"label": "Plover", "expression": "2 * d * r"},
    ],
}
LAYOUT = {
    "rows": [[{"name": "Input"}], [{"name": "Frozen layer"}, {"name": "Thin path", "role": "new"}], [{"name": "Sum"}]],
    "arrows": [
        {"start": start, "end": end}
        for middle in ("Frozen layer", "Thin path")
        for start, end in (("Input", middle), (middle, "Sum"))
    ],
}
INSIDE = {
    "box": "Thin path",
    "rows": [[{"name": "Down"}], [{"name": "Up"}]],
    "arrows": [{"start": "Down", "end": "Up"}],
}
DIAGRAM = {"kind": "diagram", **LAYOUT, "zooms": [INSIDE]}
MOMENTS = [{"boxes": ["Input"], "label": "A vector arrives."}, {"boxes": ["Sum"], "label": "The paths meet."}]
STEPS = {"kind": "steps", **LAYOUT, "steps": MOMENTS}
STORY = [
    "Every task would need its own copy of the layer.",
    "Copies pile up on the disk as tasks are added.",
    "Swapping them makes serving slow.",
]


def figure(spec):
    return {"spec": spec, "caption": [said("The thin path stays small.")]}


OUTLINE = {
    "insight": [said("Plover adapts a frozen layer with a thin update.", "1", basis="stated")],
    "sections": [
        {"key": "m", "title": "A thin update", "role": "mechanism", "brief": "", "needs": ["o"]}
        | {"concepts": ["thin update"], "evidence": ["paper.3", "paper.e1"], "words": 400},
        {"key": "o", "title": "Too many copies", "role": "origin", "brief": "", "concepts": ["full tuning"]}
        | {"evidence": ["paper.2"]},
    ],
}
SECTIONS = {
    "Too many copies": {
        "paragraphs": [
            {"kind": "story", "sentences": [said(STORY[0], basis="inferred")], "figure": figure(STEPS)},
            {"kind": "story", "sentences": [said(STORY[1], basis="guess")]},
            {"kind": "story", "sentences": [said(STORY[2], basis="stated")]},
        ]
    },
    "A thin update": {
        "paragraphs": [
            {"sentences": [said("The matrix $W$ never changes.")], "show_evidence": ["paper.e1"]},
            {"sentences": [said("A second path runs beside it.")], "figure": figure(DIAGRAM)},
            {"kind": "math", "sentences": [said("Its cost grows slowly.")], "figure": figure(PLOT), "example": EXAMPLE},
        ],
        "symbols": [{"tex": "W", "dimensions": r"$d \times d$", "meaning": "the frozen weights"}],
        "advice": {
            name: [said(f"This is the {name} of a first attempt.", basis="inferred")]
            for name in ("pitfall", "test", "remedy", "price")
        },
    },
    "An audit of the results": {
        "paragraphs": [
            {"sentences": [said("Plover reaches [[71.5|paper.1]] accuracy on Shorebench.", "1", basis="stated")]},
            {"sentences": [said("Plover reaches [[93.7|paper.1]] accuracy on Shorebench.", "1", basis="stated")]},
        ]
    },
}


def explainer(request, sections=SECTIONS, outline=OUTLINE):
    fields = request.fields
    if fields == {"notes"}:
        if "<draft>" in request.prompt:
            return {"notes": [{"text": "Training stalls without the second vector.", "evidence": ["paper.6"]}]}
        return {"notes": [{"text": "Plover keeps the weight matrix frozen.", "evidence": ["paper.3"]}]}
    if "insight" in fields:
        return outline
    if "symbols" in fields:
        title = re.search("Write the section “(.+?)”", request.prompt)[1]
        return sections.get(title, {"paragraphs": [{"sentences": [said("这一部分讲的是结果。")]}]})
    if "decisions" in fields:
        paragraph = {"sentences": [said("Training stalls without the second vector.", "6", basis="stated")]}
        return {"decisions": [], "additions": [{"part": "origin-1", "paragraph": paragraph}]}
    if "stranded" in fields:
        return {"accepted": list(range(1, 91))}
    return {name: [] for name in fields}


def open_plover(folder, settings, store, gateway=None, reader=None, language="en"):
    (folder / "plover.tex").write_text(PAPER, "utf-8")
    context = Context(settings, store, Fetcher(settings, store), gateway)
    return xray_of(context, open_paper(context, str(folder / "plover.tex")), reader, language)


def xray_of(context, subject, reader=None, language="en"):
    run_id = context.gateway.run_id if context.gateway else uuid.uuid4().hex[:12]
    start_run(context.store, run_id, "xray", subject.title, {"subject": subject.title, "out": "", "language": language})
    run = XrayRun(context, run_id)
    run.put(SUBJECT, subject)
    run.put(READER, reader or Adaptation())
    return run


def explained(run):
    for number in range(len(run.shards)):
        run.read(number)
    for number in range(len(run.outline().sections)):
        run.write(number)
    run.review_completeness()
    for strand in Strand:
        run.review(strand)
    return run.explanation()


def scripts_in(page):
    return re.findall(r"<script\b.*?(?:</script>|\Z)", page, re.S | re.I)


def own_scripts():
    figures = (files("assay.xray.page") / "assets" / "xray.js").read_text("utf-8")
    return [EMPTY, "<script>" + "\n".join([asset("screen.js"), asset("annotations.js"), figures]) + "</script>"]
