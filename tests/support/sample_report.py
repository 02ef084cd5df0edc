"""An invented release, with a report that uses every kind of block."""

from datetime import UTC, date, datetime

from assay.documents.model import Document, Equation, Passage, Section, Table
from assay.evidence.dossier import Dossier, Holding
from assay.evidence.model import Check, Claim, computed
from assay.evidence.report import (
    Bullets,
    Code,
    Entry,
    Formula,
    Grid,
    Notice,
    Paragraph,
    Picture,
    Quotation,
    Report,
    ReportSection,
)
from assay.evidence.scores import extract_scores
from assay.release.bundle import Bundle
from assay.release.gates import FIELDS
from assay.render.charts import Interval, interval_chart
from assay.render.citations import with_evidence
from assay.sources.source import Source

MODEL, PREDECESSOR, PAPER = "acme/Lumen-2", "acme/Lumen-1", "2501.01234"
SCORES = [["MMLU", "81.4", "78.2"], ["GSM8K", "92.6", "88.1"], ["HumanEval", "70.1", "71.3"]]
ROUTING = "Tidal Routing sends each token to 4 of 64 experts, and rebalances them with a bias instead of a loss."


def holding(alias, role, url, form, document, subject=MODEL, **fields):
    fetched = datetime(2025, 3, 1, tzinfo=UTC)
    source = Source(url=url, sha256="0" * 64, form=form, title=document.title, fetched_at=fetched, **fields)
    return Holding(alias=alias, role=role, subject=subject, source=source, document=document)


def lumen_dossier():
    card = Document(
        title="Lumen-2 model card",
        sections=[Section(id="s1", title="Overview")],
        passages=[
            Passage(id="1", section="s1", line=3, text="Lumen-2 has 30B parameters, of which 3B are active."),
            Passage(id="2", section="s1", line=5, text="Lumen-2 was trained on 12T tokens. It scores 81.9 on MMLU."),
        ],
    )
    table = Table(
        id="t1",
        section="s2",
        page=7,
        label="Table 3",
        caption="Results of the chat models.",
        header=[["Benchmark", "Lumen-2", "Lumen-1"]],
        rows=SCORES,
    )
    paper = Document(
        title="Lumen-2 Technical Report",
        sections=[Section(id="s1", number="2", title="Method"), Section(id="s2", number="3", title="Results")],
        passages=[Passage(id="1", section="s1", page=3, text=ROUTING)],
        equations=[Equation(id="e1", section="s1", page=3, number="1", latex=r"g_i = \frac{e^{s_i}}{\sum_j e^{s_j}}")],
        tables=[table],
    )
    keys = {"num_hidden_layers": 48, "hidden_size": 4096}
    config = Document(
        title="Lumen-2 config.json", passages=[Passage(id=k, kind="config", text=f"{k}: {v}") for k, v in keys.items()]
    )
    record = {"arxiv_id": PAPER, "authors": ("Acme Lab",), "published": date(2025, 1, 6), "revision": "v2"}
    gain = computed(
        "gain",
        "Lumen-2 gains 4.5 points on GSM8K over Lumen-1.",
        formula="92.6 - 88.1",
        inputs=(f"{PAPER}.t1.r2c2", f"{PAPER}.t1.r2c3"),
    )
    holdings = [
        holding("card", "card", f"https://huggingface.co/{MODEL}", "markdown", card, revision="ab12" * 10),
        holding("config", "config", f"https://huggingface.co/{MODEL}/blob/main/config.json", "config", config),
        holding(PAPER, "paper", f"https://arxiv.org/abs/{PAPER}", "latex", paper, **record),
    ]
    dossier = Dossier(model_id=MODEL, predecessor_id=PREDECESSOR, holdings=holdings, computed=[gain])
    return dossier.extended(scores=extract_scores(dossier))


def say(text, *evidence, grade="stated"):
    return Claim(text=text, evidence=list(evidence), grade=grade)


def para(*claims):
    return Paragraph(claims=[say(claim) if isinstance(claim, str) else claim for claim in claims])


def report_of(*blocks, title="Findings"):
    report = Report(title="Lumen-2", sections=[ReportSection(title=title, blocks=list(blocks))])
    return with_evidence(report, lumen_dossier())


def score_grid():
    rows = [
        [Entry(text=row[0]), *(Entry(text=row[c], evidence=[f"{PAPER}.t1.r{r}c{c + 1}"]) for c in (1, 2))]
        for r, row in enumerate(SCORES, 1)
    ]
    rows[0][1].bold = True
    return Grid(
        caption="Reported scores.", header=["Benchmark", "Lumen-2", "Lumen-1"], rows=rows, notes=["Best in bold."]
    )


def lumen_report():
    facts = Grid(
        layout="facts",
        header=[],
        rows=[
            [Entry(text="Size"), Entry(text="30B parameters, 3B active", evidence=["card.1"])],
            [Entry(text="Largest gain"), Entry(text="4.5 points on GSM8K", evidence=["calc.gain"])],
        ],
    )
    glossary = Grid(header=["Term", "Definition"], rows=[[Entry(text="Expert"), Entry(text="A small network.")]])
    softmax = Formula(latex=r"g_i = \frac{e^{s_i}}{\sum_j e^{s_j}}", number="1", evidence=[f"{PAPER}.e1"])
    listing = Code(
        text="def route(scores, bias):\n    # the bias only picks\n    return topk(scores + bias, 4)",
        language="python",
        caption="`router.py`",
        link="https://github.com/acme/lumen/blob/main/router.py#L40",
        first_line=40,
        annotations={42: "The bias $b_i$ never reaches the gate."},
        beside=[softmax],
    )
    chart = interval_chart("Changes", [Interval("GSM8K", 4.5, 2.2, 6.8), Interval("HumanEval", -1.2, -11, 8.6)])
    sections = {
        "Executive Summary": [
            facts,
            para(
                say("Lumen-2 has 30B parameters.", "card.1"),
                say("Of these, 3B are active.", "card.1"),
                say("It scores 92.6 on GSM8K.", f"{PAPER}.t1.r2c2"),
                say("That should make it cheap to serve.", grade="inferred"),
            ),
        ],
        "Glossary of Terms": [glossary],
        "What's New in This Release": [],
        "Tidal Routing": [
            para(say("Tidal Routing sends each token to 4 of 64 experts.", f"{PAPER}.1")),
            Quotation(text=ROUTING, evidence=f"{PAPER}.1"),
            softmax,
            listing,
        ],
        "Architecture Deep Dive": [para(say("The model has 48 layers.", "config.num_hidden_layers"))],
        "Benchmark Analysis": [
            score_grid(),
            Picture(name="changes", caption="Changes from Lumen-1.", svg=chart, evidence=["calc.gain"]),
        ],
        "Deployment and Use Cases": [Notice(text="No serving recipe was found.", tone="warning")],
        "Lineage and Competitors": [
            Bullets(items=[[say("Lumen-2 was trained on 12T tokens.", "card.2")], [say("It follows **Lumen-1**.")]])
        ],
        "Limitations & Caveats": [
            para(say("The card gives 81.9 on MMLU and the paper 81.4.", "card.2", f"{PAPER}.t1.r1c2"))
        ],
    }
    report = Report(
        title="Lumen-2",
        subtitle="Deep research report",
        byline="acme/Lumen-2, compared with acme/Lumen-1",
        sections=[
            ReportSection(title=title, level=2 if title == "Tidal Routing" else 1, blocks=blocks)
            for title, blocks in sections.items()
        ],
    )
    return with_evidence(report, lumen_dossier())


def lumen_bundle(**changes):
    """A bundle that passes every gate."""
    report = lumen_report()
    metadata = dict.fromkeys(FIELDS[""].split())
    metadata["run"] = dict.fromkeys(FIELDS["run"].split()) | {"kind": "written"}
    metadata["conflicts"] = [{"what": "MMLU", "values": [{"value": 81.9}, {"value": "81.4"}]}]
    fields = {
        "report": report,
        "dossier": lumen_dossier(),
        "metadata": metadata,
        "notes": "One fact from the sources. " * 60,
        "briefs": {"model-card": "# Brief\n"},
        "checks": {claim.text: Check(verdict="supported") for claim in report.claims()},
        "inherited": {"Grouped-Query Attention": ["GQA"]},
        "sections_read": [f"{PAPER}.s1", f"{PAPER}.s2"],
        "originals": {"config": b'{"num_hidden_layers": 48, "hidden_size": 4096}'},
    }
    return Bundle(**fields | changes)
