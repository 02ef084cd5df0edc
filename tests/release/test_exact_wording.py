"""A report says what was done, and no more: nothing of what code did not match, open or know."""

from datetime import date

import pytest

from assay.documents.marks import marks_in
from assay.evidence.scores import clean_label
from assay.evidence.scores.labels import read_values
from assay.release.anatomy.wording import changes_text
from assay.release.configs import diff_configs
from assay.release.gathering.citations import Name
from assay.release.gathering.origins import bears_out, originates
from assay.release.sizing import size_model
from assay.release.sizing.stated import statements_about
from assay.release.triangulation import triangulate
from assay.sources.arxiv import Record
from tests.support.checkpoints import DENSE
from tests.support.dossiers import dossier_of, table
from tests.support.stages import research

ROUTING = Name("Routed Experts", "RE")


def record(title, abstract):
    return Record(id="2401.90001", version=1, title=title, authors=(), published=date(2024, 1, 1), abstract=abstract)


def test_an_asterisk_inside_a_label_is_no_footnote():
    assert (clean_label("NestQA (Agent 4*10)*"), marks_in("4*10")) == ("NestQA (Agent 4*10)", [])
    assert [(value.number, value.marks) for value in read_values("71.5**")] == [(71.5, ("**",))]


def test_a_citation_by_name_is_no_part_of_a_models_name():
    assert (clean_label("TernNet Lee et al. (2021a)"), clean_label("Lee et al. (2021)")[:3]) == ("TernNet", "Lee")


def test_agreement_is_claimed_only_of_the_scores_that_were_matched():
    card = table("Benchmark|Wren-2-8B|Tern-9B", "MMLU|72.0|68.2", "GSM8K|70.0|75.0")
    found = triangulate(dossier_of(card=card, paper=card.replace("Tern-9B", "Tern-9B-0120").replace("75.0", "79.0")))
    assert next(item.text for item in found.evidence if item.id == "calc.card-and-paper") == (
        "The model card and the paper agree on 2 of the 2 scores that code could match between them. "
        "Any others were not compared, and may differ."
    )


def test_two_tables_of_a_card_with_no_value_in_common_measure_different_things():
    first = table("Benchmark|Wren-2-8B|Tern-9B", "MMLU|72.0|68.2")
    found = triangulate(dossier_of(card=f"{first}\n\nAgain.\n\n{first.replace('72.0|68.2', '61.0|55.5')}"))
    assert (len(found.published), found.conflicts, found.mismatches) == (4, [], [])


def test_a_follower_is_not_the_origin_of_a_technique():
    assert not originates(record("Lark: An Agent", "We propose a Routed Experts from Feedback mechanism."), ROUTING)
    assert not bears_out(
        record("Automatic Routed Experts in Large Networks", "We develop automatic RE tuning."), ROUTING, 1
    )
    assert bears_out(record("Routed Experts Make Networks Cheap", "It saves work."), ROUTING, 1)


def test_a_key_that_one_config_omits_is_not_counted_as_a_change():
    diff = diff_configs(DENSE, DENSE | {"num_hidden_layers": 9, "rope_local_base_freq": 10_000})
    assert changes_text(diff.changes) == "1 config change and 1 key written in only one of the two configs"
    assert (list(diff.by_group()), diff.identical) == (["size"], False)


def test_norms_after_each_block_are_counted():
    usual, doubled = (size_model("lab/wren", DENSE | {"model_type": kind}).count for kind in ("glm", "glm4"))
    assert doubled.of("other") - usual.of("other") == 2 * DENSE["num_hidden_layers"] * DENSE["hidden_size"]


def test_a_parameter_count_printed_in_full_is_read():
    card = dossier_of(card=table("Property|Value", "Parameters|1,250,300,100")).holding("card").document
    assert [(s.what, s.value) for s in statements_about("lab/wren", card, "card")] == [("total", 1_250_300_100)]


@pytest.fixture
def no_typesetting(monkeypatch):
    monkeypatch.setattr("assay.release.bundle.to_pdf", lambda *_: b"%PDF-")


def test_what_was_not_found_is_not_said_to_be_absent(web, tmp_path, no_typesetting):
    web.add_paper("2201.90010", "Cheaper Steps", ("Ann Lee",), "2022-01-05")
    web.publish("finchworks/Quill-8B", "# Quill-8B\n\nIt replaces Nib. [Its method](https://arxiv.org/abs/2201.90010).")
    published = research("finchworks/Quill-8B", tmp_path, mode="quick", no_llm=True)
    text = (published.folder / "research_report.md").read_text("utf-8")
    assert "among the repos that were looked at. Its sources may still name an earlier model." in text
    assert "could be identified as the report of finchworks/Quill-8B." in text and "2201.90010" not in text
    assert "No config was read" in text


def test_values_that_differ_in_an_uncertain_setting_are_counted_beside_those_that_agree():
    card = table("Benchmark|Wren-2-8B|Tern-9B", "MMLU|72.0|68.2", "NestMOS|2.93|3.10")
    agreement = triangulate(dossier_of(card=card, paper=card.replace("2.93|3.10", "3.26|3.24"))).agreement
    assert (agreement.agreeing, agreement.shared, agreement.unsettled) == (2, 2, 2)
