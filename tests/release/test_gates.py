import pytest

from assay.evidence.gates import blocking
from assay.evidence.gates.draft import Edits
from assay.evidence.model import Check
from assay.evidence.report import Entry, Grid, Notice, Quotation, ReportSection
from assay.release.gates import GATES, validate
from tests.support.sample_report import PAPER, lumen_bundle, para, say


def adding(*blocks):
    def change(bundle):
        bundle.report.sections[4].blocks += blocks
        for claim in bundle.report.claims():
            bundle.checks.setdefault(claim.text, Check(verdict="unchecked"))

    return change


def setting(**fields):
    return lambda bundle: [setattr(bundle, name, value) for name, value in fields.items()]


def unreviewed(text, *evidence):
    return lambda bundle: bundle.report.sections[4].blocks.append(para(say(text, *evidence)))


def called_new(title):
    return lambda bundle: bundle.report.sections.insert(3, ReportSection(title=title, level=2))


FAILURES = [
    ("structure", "error", "missing", lambda bundle: bundle.report.sections.pop(4)),
    ("structure", "error", "empty", lambda bundle: bundle.report.sections[4].blocks.clear()),
    ("structure", "error", "run.cost_usd", lambda bundle: bundle.metadata["run"].pop("cost_usd")),
    ("numbers", "error", "97.3", unreviewed("Lumen-2 scores 97.3 on GSM8K.", f"{PAPER}.t1.r2c2")),
    (
        "numbers",
        "error",
        "It should be 48",
        lambda bundle: bundle.checks.update(
            {"The model has 48 layers.": Check(verdict="contradicted", correction="48")}
        ),
    ),
    ("citation-integrity", "error", "[blog.4]", adding(para(say("It is fast.", "blog.4")))),
    ("citation-integrity", "error", "2409.55555", adding(para("It follows arXiv:2409.55555."))),
    ("citation-integrity", "error", "Quillfeather", adding(para("It follows Quillfeather et al. in this."))),
    ("citation-identity", "error", "Lumen-2 Technical", adding(para(f"See “Counting Sheep Quickly” (arXiv:{PAPER})."))),
    ("novelty", "error", "inherited", called_new("Grouped query attention")),
    ("novelty", "error", "inherited", called_new("Shared Heads (GQA)")),
    (
        "conflicts",
        "error",
        "81.9 and 81.4",
        lambda bundle: setattr(bundle.report.sections[-1], "blocks", [Notice(text="-")]),
    ),
    ("notes-coverage", "error", "3 words", setting(notes="Far too few")),
    ("notes-coverage", "warning", "90 words", setting(notes="fact " * 90)),
    ("section-coverage", "warning", "§3 Results", setting(sections_read=[f"{PAPER}.s1"])),
    ("glossary-acronyms", "warning", "TR is", adding(para("Tidal Routing (TR) picks. TR balances, and TR is cheap."))),
    ("table-shape", "warning", "no header", adding(Grid(header=[], rows=[[Entry(text="a"), Entry(text="b")]]))),
    ("table-shape", "warning", "2 cells", adding(Grid(header=list("abc"), rows=[[Entry(text="a"), Entry(text="b")]]))),
    ("prose", "warning", "groundbreaking", adding(para("The router is groundbreaking."))),
    ("prose", "warning", "TR is introduced", adding(para("Tidal Routing (TR) picks experts."))),
]


def test_a_sound_report_passes_every_gate():
    assert validate(lumen_bundle(), {}) == []


def test_every_gate_has_a_failing_case():
    assert {case[0] for case in FAILURES} == {gate.name for gate in GATES}


@pytest.mark.parametrize(("gate", "level", "words", "change"), FAILURES, ids=[f"{c[0]}: {c[2]}" for c in FAILURES])
def test_gate_fails_alone_and_can_be_waived(gate, level, words, change):
    bundle = lumen_bundle()
    change(bundle)
    findings = validate(bundle, {})
    assert [(finding.gate, finding.level) for finding in findings] == [(gate, level)]
    assert words in findings[0].message
    assert bool(blocking(findings)) == (level == "error")
    assert blocking(findings, strict=True)
    assert not blocking(validate(bundle, {gate: "Known."}), strict=True)


def test_a_finding_names_its_top_level_section():
    bundle = lumen_bundle()
    bundle.report.sections[3].blocks.append(para(say("It is fast.", "blog.4")))
    assert {finding.section for finding in validate(bundle, {})} == {"What's New in This Release"}


def test_a_new_technique_may_mention_an_inherited_one():
    bundle = lumen_bundle()
    called_new("Sparse indexing for GQA")(bundle)
    assert validate(bundle, {}) == []


def test_quick_and_evidence_reports_need_no_notes():
    assert validate(lumen_bundle(notes="", mode="quick"), {}) == []
    bundle = lumen_bundle(notes="")
    bundle.metadata["run"]["kind"] = "evidence"
    assert validate(bundle, {}) == []


def test_a_skipped_section_is_accounted_for():
    assert validate(lumen_bundle(sections_read=[f"{PAPER}.s1"], sections_skipped={f"{PAPER}.s2": "tables"}), {}) == []


def test_quotations_and_notices_are_not_written_prose():
    bundle = lumen_bundle()
    hype = "A groundbreaking ZZ, ZZ and ZZ tapestry. " * 100
    adding(Quotation(text=hype, evidence="card.1"), Notice(text=hype))(bundle)
    assert validate(bundle, {}) == []


def test_a_notice_may_name_a_paper_that_was_not_fetched_unless_it_was_added_by_hand():
    bundle = lumen_bundle()
    before = bundle.report.model_copy(deep=True)
    adding(Notice(text="The card links arXiv 2599.00001 and 2501.99999, which could not be fetched."))(bundle)
    assert validate(bundle, {}) == []
    bundle.edits = Edits(earlier=before)
    assert "citation-integrity" in {finding.gate for finding in validate(bundle, {})}
