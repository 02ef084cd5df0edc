"""The deep dive with a scripted model."""

import copy
import re
from pathlib import Path

import pymupdf
import pytest

from assay.deepdive.figures import FigureReading, with_reading
from assay.deepdive.report.assembly import build_report
from assay.deepdive.report.files import publish_dive
from assay.render.annotations import Annotation, with_changes
from tests.support import tern
from tests.support.model import ScriptedModel

MIXER, CONFIG = "tern/mixer.py", "tern/config.py"
XAVIER = {
    "file": "mixer.py",
    "line": 12,
    "quote": "xavier_uniform_",
    "evidence": [],
    "paper_quote": "is initialised from a gaussian distribution",
    "paper_says": "The paper draws the gate matrix from a Gaussian distribution.",
    "code_does": "The code calls `xavier_uniform_` on it.",
    "cause": "glossed over",
}
EPSILON = {"file": "tern/norms.py", "line": 2, "quote": "+ 1e-12", "text": "The code adds 1e-12 to the length."}
STEP = {"file": MIXER, "line": 20, "quote": "self.mix_scale", "text": "Multiply the blend by `mix_scale`."}


def numbered(request, tag):
    return re.findall(r"^(\d+)\. (.*)", request.prompt.partition(f"<{tag}>")[2], re.M)


@pytest.fixture
def replies(monkeypatch):
    """What the model answers, by the first field of the reply asked for. Tests change it before they run."""
    table = {
        "entries": {"entries": [{"name": "Gated Token Mixer", "sections": [], "terms": ["gate", "mixer", "blend"]}]},
        "mechanism": {"mechanism": [], "motivation": {"text": "It is cheap."}},
        "choices": {"choices": [{"topic": "Gated Token Mixer", "main": [f"{MIXER}::GatedTokenMixer"]}]},
        "discrepancies": copy.deepcopy({"discrepancies": [XAVIER], "omitted": [EPSILON], "checklist": [STEP]}),
        "rulings": lambda r: {"rulings": [{"finding": n, "verdict": "stands"} for n, _ in numbered(r, "findings")]},
        "stranded": lambda r: {"accepted": [n for n, _ in numbered(r, "draft")]},
        "whose": {"whose": "cannot tell", "quote": ""},
        "repairs": {"repairs": []},
    }

    def script(request):
        reply = table[next(name for name in table if name in request.fields)]
        return reply(request) if callable(reply) else reply

    with ScriptedModel(script) as model:
        table["model"] = model.configure(monkeypatch)
        yield table


def discrepancies(dive):
    return [finding for finding in dive.findings if finding.kind == "discrepancy"]


def test_a_discrepancy_is_published_once_at_its_true_line_in_the_papers_own_words(replies, run_dive):
    dive = run_dive(focus=[])
    (found,) = discrepancies(dive)
    assert (found.file, found.line, found.cause, dive.findings[0]) == (MIXER, 13, "glossed over", found)
    assert found.paper_quote == "is initialised from a Gaussian distribution"
    assert "**HIGH** Multiply the blend by `mix_scale`." in dive.markdown
    assert dive.markdown.startswith("# Deep dive: Tern")


@pytest.mark.parametrize(
    "lie",
    [
        {"file": "tern/imagined.py"},
        {"file": "../paper.tex", "quote": "documentclass", "line": 1},
        {"quote": "orthogonal_"},
        {"paper_quote": "is initialised with orthogonal columns"},
        {"code_does": "The code uses a gain of 83.19."},
        {"code_does": "The code calls `imagined_init` on it."},
        {"paper_says": "The paper follows Blorvath et al. (2019)."},
        {"code_does": "See http://example.org/gate for the code."},
    ],
)
def test_an_invention_is_removed_though_every_reviewer_approves(replies, run_dive, lie):
    replies["discrepancies"]["discrepancies"][0] |= lie
    dive = run_dive()
    assert not discrepancies(dive)
    assert any(row.outcome == "removed" for row in dive.review.audit)
    assert not re.search(r"imagined|orthogonal|83\.19|Blorvath|example\.org", dive.markdown)


@pytest.mark.parametrize(("verdict", "kinds"), [("refuted", []), ("only omitted", ["omitted"])])
def test_the_second_look_can_refute_or_demote(replies, run_dive, verdict, kinds):
    replies["rulings"] = {"rulings": [{"finding": 1, "verdict": verdict}]}
    assert [f.kind for f in run_dive().findings if (f.file, f.line) == (MIXER, 13)] == kinds


def test_without_a_review_no_finding_of_the_model_is_published_and_the_gap_is_named(replies, run_dive):
    replies["rulings"] = "I would rather not."
    dive = run_dive()
    assert not [finding for finding in dive.findings if finding.found_by == "model"]
    assert "review the findings" in dive.markdown
    assert "survived review" not in dive.markdown


def test_a_finding_that_the_second_look_upholds_still_needs_the_shared_review(replies, run_dive):
    replies["stranded"] = {"accepted": []}
    assert not [finding for finding in run_dive().findings if finding.found_by == "model"]


def test_a_dismissed_lead_is_dropped(replies, run_dive):
    def dismiss(request):
        leads = [int(n) for n, text in numbered(request, "leads") if "precision" in text]
        return {"discrepancies": [], "omitted": [], "dismissed": leads}

    replies["discrepancies"] = dismiss
    categories = {finding.category for finding in run_dive().findings}
    assert "precision" not in categories
    assert "stabiliser" in categories


def test_a_lead_that_the_model_did_not_see_or_did_not_find_to_differ_is_dropped(replies, run_dive, monkeypatch):
    monkeypatch.setattr("assay.deepdive.comparison.MOST_LEADS", 2)
    replies["discrepancies"] = {"discrepancies": [], "omitted": []}
    scanned = [finding for finding in run_dive().findings if finding.found_by == "scan"]
    shown = "\n".join(text for request in replies["model"].requests for _, text in numbered(request, "leads"))
    assert {finding.kind for finding in scanned} == {"omitted"}
    assert all(f"{finding.file}:{finding.line} " in shown for finding in scanned)


def test_a_reply_that_gets_no_line_right_dismisses_nothing_and_clears_nothing(replies, run_dive):
    wrong = [XAVIER | {"quote": "imagined"}]
    replies["discrepancies"] = {"discrepancies": wrong, "omitted": [], "dismissed": list(range(1, 20))}
    dive = run_dive()
    assert "Xavier" in dive.markdown
    assert "they were only scanned: Gated Token Mixer" in dive.markdown
    assert not dive.study.gaps  # the model answered, so a rerun would mend nothing
    assert "no discrepancies" not in dive.markdown


def test_an_invented_innovation_or_symbol_gives_way_to_the_rules(replies, run_dive):
    replies["entries"] = {"entries": [{"name": "Blorvath Attention", "sections": [], "terms": []}]}
    replies["choices"]["choices"][0]["main"] = [f"{MIXER}::Imagined"]
    dive = run_dive(focus=[])
    assert dive.names[1] == "Gated Token Mixer"
    assert dive.code_map.innovations[1].main[0].symbol == "GatedTokenMixer"


def test_only_printed_values_and_corroborated_fields_are_trusted(replies, run_dive):
    def specify(request):
        setup = re.search(r"\[([\w.]+)\] We train with", request.prompt)[1]
        values = [{"name": "warmup steps", "value": value, "evidence": setup} for value in ("500", "50")]
        figure = {"components": ["gate", "keepdim"]}
        return {"mechanism": [], "motivation": {"text": "x"}, "hyperparameters": values, "figure": figure}

    replies["mechanism"] = specify
    dive = run_dive()
    assert [given.value for given in dive.specifications[0].hyperparameters] == ["500"]
    fields = [(field.text, field.confidence, field.in_code) for field in dive.figures[0].fields]
    assert not dive.figures[0].seen
    assert [field[:2] for field in fields] == [("gate", "LOW"), ("keepdim", "LOW")]
    assert fields[1][2] == f"{MIXER}:19"
    seen = dive.figures[0].model_copy(update={"seen": True})
    read = with_reading(dive.study, dive.claims.innovations[0], seen, FigureReading(components=["gate", "keepdim"]))
    assert [field.confidence for field in read.fields] == ["MEDIUM", "LOW"]


def test_a_figure_that_the_model_does_not_take_for_the_methods_is_left_out(replies, run_dive):
    dive = run_dive()
    assert (dive.figures, dive.specifications[0].figure) == ([], None)


def test_a_rerun_asks_nothing(replies, run_dive):
    first, asked = run_dive().markdown, len(replies["model"].requests)
    assert (run_dive().markdown, len(replies["model"].requests)) == (first, asked)


def test_prompts_fit_a_small_window(replies, run_dive, monkeypatch):
    for tier in ("FAST", "STRONG"):
        monkeypatch.setenv(f"ASSAY_{tier}_WINDOW", "4096")
    replies["discrepancies"] = {"discrepancies": [], "omitted": []}
    body = "".join(f"    gate = gate * x + mean[{n}]\n" for n in range(3000))
    dive = run_dive(code={"m.py": f"def gated_token_mixer(x):\n{body}"})
    assert not dive.study.gaps
    assert any("discrepancies" in request.fields for request in replies["model"].requests)


def test_the_model_is_asked_again_with_what_it_looked_up(replies, run_dive):
    def compare(request):
        if "def far_away" not in request.prompt:
            return {"discrepancies": [], "omitted": [], "look_ups": [{"tool": "symbol", "argument": "far_away"}]}
        found = {"file": "far.py", "line": 2, "quote": "x * 0.37", "text": "The input is multiplied by 0.37."}
        return {"discrepancies": [], "omitted": [found]}

    replies["discrepancies"] = compare
    others = {f"more/m{number}.py": "" for number in range(20)}
    dive = run_dive(code=tern.CODE | others | {"far.py": "def far_away(x):\n    return x * 0.37\n"})
    assert [(f.file, f.line) for f in dive.findings if f.found_by == "model"] == [("far.py", 2)]


WARMUP = {
    "file": "config.py",
    "line": 8,
    "quote": "warmup_steps",
    "evidence": [],
    "paper_quote": "We train with 500 warmup steps",
    "paper_says": "The paper warms up for 500 steps.",
    "code_does": "The code warms up for 2000 steps.",
    "cause": "glossed over",
}


@pytest.mark.parametrize(
    ("change", "reviewer_accepts", "published"),
    [
        ({}, True, True),
        ({}, False, False),
        ({"code_does": "The code warms up for 3000 steps."}, True, False),
        ({"code_does": "The code warms up for [[3000|suppose]] steps."}, True, False),
        ({"paper_says": "The paper warms up for 256 steps."}, True, False),  # a nearby line prints this
    ],
)
def test_an_amendment_replaces_its_finding_once_checked_and_reviewed(
    replies, run_dive, change, reviewer_accepts, published
):
    omitted = {"file": "config.py", "line": 8, "quote": "warmup_steps", "text": "The warm-up takes 2000 steps."}
    replies["discrepancies"] = {"discrepancies": [], "omitted": [omitted]}
    amended = [WARMUP | change | {"finding": 1}]
    replies["rulings"] = {"rulings": [{"finding": 1, "verdict": "amended"}], "amended_discrepancies": amended}
    if not reviewer_accepts:
        replies["stranded"] = {"accepted": []}
    found = [(f.kind, f.line) for f in run_dive().findings if f.found_by == "model"]
    assert found == [("discrepancy", 8)] * published


def test_what_the_refuter_cannot_tell_is_an_open_question_and_no_finding(replies, run_dive):
    question = "Was the gate drawn by `xavier_uniform_` in the experiments?"
    replies["rulings"] = {"rulings": [{"finding": 1, "verdict": "cannot tell", "reason": question}]}
    dive = run_dive()
    assert not discrepancies(dive)
    assert question in dive.markdown.partition("## Open questions")[2]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("Masked scores become `-2 ** 32 + 1`, not minus infinity.", [(MIXER, 22)]),
        ("The mask is `-2**32 + 1`, and the blend is scaled by 1.7 through `mix_scale`.", [(MIXER, 22), (CONFIG, 7)]),
        ("The decays are `(0.9,0.98)`, unlike in `TernConfig`.", [(MIXER, 23)]),
        ("Scores are cut at 10,000.", [(MIXER, 25)]),
    ],
)
def test_a_true_findings_figures_are_bound_to_their_lines_and_not_sent_back(replies, run_dive, text, lines):
    masking = "    def mask(self, x):\n        x = x.fill(-2 ** 32 + 1)\n        return decay(x, (0.9,0.98), CAP)\n"
    remark = {"file": MIXER, "line": 22, "quote": "x.fill", "text": text}
    replies["discrepancies"] = {"discrepancies": [], "omitted": [remark]}
    dive = run_dive(code=tern.CODE | {MIXER: f"{tern.CODE[MIXER]}{masking}\nCAP = 1e4\n"})
    (statement,) = [statement for statement in dive.review.statements if statement.kind == "omitted"]
    places = [f"code-{Path(file).stem}.L{line}" for file, line in lines]
    assert (statement.text, [figure.place for figure in statement.claims[0].figures]) == (text, places)
    assert not [request for request in replies["model"].requests if "repairs" in request.fields]
    assert set(places) <= build_report(dive.study, dive.results())[0].evidence.keys()


@pytest.mark.parametrize("accepts", [True, False])
def test_stated_values_and_steps_need_the_reviewers_verdict(replies, run_dive, accepts):
    def specify(request):
        setup = re.search(r"\[([\w.]+)\] We train with", request.prompt)[1]
        values = [{"name": "warmup steps", "value": "500", "evidence": setup}]
        return {"mechanism": [], "motivation": {"text": "x"}, "hyperparameters": values}

    replies["mechanism"] = specify
    if not accepts:
        replies["stranded"] = {"accepted": []}
    markdown = run_dive().markdown
    assert ("warmup steps = 500" in markdown, "Multiply the blend" in markdown) == (accepts, accepts)


def test_a_readers_marks_reach_the_next_runs_writers(replies, run_dive):
    page = publish_dive(run_dive()).path.with_suffix(".html")
    mark = Annotation(id="a", kind="lost", quote="Multiply the blend", created="2026-01-01T00:00:00Z")
    page.write_bytes(with_changes(page.read_bytes(), [mark], []))
    run_dive()
    told = [request.fields for request in replies["model"].requests if "was lost here" in request.prompt]
    assert all(any(field in fields for fields in told) for field in ("mechanism", "discrepancies"))


@pytest.mark.parametrize("sees", [True, False])
def test_both_looks_are_shown_the_diagram(replies, run_dive, monkeypatch, sees):
    monkeypatch.setenv("ASSAY_STRONG_SEES_IMAGES", str(sees))
    with pymupdf.open() as drawing:
        drawing.new_page(width=200, height=90).insert_text((20, 40), "Swish (36)")
        pictures = {"mixer.pdf": drawing.tobytes()}
    paper = tern.PAPER.replace("\\caption{Overview", "\\includegraphics{mixer.pdf}\\caption{Overview")
    dive = run_dive(paper=paper, pictures=pictures)
    assert dive.study.paper.matching(["Printed in Figure 1: Swish"])
    for field in ("discrepancies", "rulings"):
        request = next(request for request in replies["model"].requests if field in request.fields)
        assert "Swish (36)" in request.prompt
        assert ("image_url" in str(request.body)) == sees


def test_what_a_picture_contradicts_is_not_called_omitted(replies, run_dive):
    replies["discrepancies"]["omitted"][0]["evidence"] = ["paper.f1"]
    dive = run_dive()
    (found,) = [finding for finding in dive.findings if finding.summary == EPSILON["text"]]
    assert (found.kind, found.paper) == ("unmatched", ["paper.f1"])
    assert "Overview of the Gated Token Mixer" in dive.markdown.partition("To check against the paper")[2]


def test_the_reviewer_sees_the_search_behind_never_called(replies, run_dive):
    replies["discrepancies"]["omitted"][0]["text"] = "The helper `spare_gate` is never called."
    dive = run_dive(code=tern.CODE | {"tern/spare.py": "def spare_gate(x):\n    return x\n"})
    reviews = "".join(request.prompt for request in replies["model"].requests if "stranded" in request.fields)
    assert re.search(r"`spare_gate` finds these lines and no others:\s+tern/spare.py: def spare_gate", reviews)
    assert "is never called" in publish_dive(dive).path.read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "is_mechanism", "is_missing"),
    [("Spectral Replay", True, True), ("Spectral Replay", False, False), ("Hyperparameters", True, False)],
)
def test_only_a_mechanism_can_be_missing(replies, run_dive, name, is_mechanism, is_missing):
    sections = ["s7"] if name == "Hyperparameters" else []
    replies["entries"]["entries"].append({"name": name, "is_innovation": False, "sections": sections, "terms": []})
    replies["choices"]["choices"].append({"topic": name, "main": [], "is_mechanism": is_mechanism})
    dive = run_dive(focus=[])
    assert name in [other.name for other in dive.claims.others]
    assert any(f.kind == "missing" and name in f.summary for f in dive.findings) == is_missing
