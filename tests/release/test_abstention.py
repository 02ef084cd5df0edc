"""With no model, code says less where a subject, a setting or a size is in doubt."""

import json

import pytest

from assay.documents.builder import DocumentBuilder
from assay.evidence.scores import extract_scores
from assay.evidence.scores.grounding import Place, _with_parts
from assay.evidence.table_labels import Label
from assay.release.novelty import find_techniques
from assay.release.relatives import is_on_a_relative
from assay.release.sheet import DataSheet
from assay.release.triangulation import triangulate
from tests.support.checkpoints import DENSE
from tests.support.dossiers import dossier_of, table
from tests.support.stages import research

HEADER = "Benchmark|Wren-2-8B|Tern-9B"
CARD = """# WrenSpeech

WrenSpeech2 is a state-of-the-art system that does all of this and more.

WrenSpeech-Lite scores a WER of 3.1 on the usual test sets.

Accuracy: Reaches a WER of 2.7, outperforming all other models.

## Recommended temperature

Models of this kind need a low temperature. We have seen much better results in the range of 0.05 to 0.1.

## Docker (WrenSpeechOCR only)

For production serving, we also provide an image that reaches 6,000 tokens a second on 1 GPU.

## Limitations

- WrenSpeech-Lite supports audio input up to 30s. The behavior for longer input is currently unknown.
- WrenSpeech-Full supports audio input up to 60s. Input longer than 60s may cause hallucination issues.

## License

All our open-weight models are licensed under Apache 2.0.
"""


@pytest.fixture
def publish(web, tmp_path, monkeypatch):
    monkeypatch.setattr("assay.release.bundle.to_pdf", lambda *_: b"%PDF-")

    def run(model, *contents, **info):
        web.publish(model, *contents, **info)
        folder = research(model, tmp_path, no_llm=True).folder
        sheet = DataSheet.from_metadata(json.loads((folder / "metadata.json").read_text("utf-8")))
        return (folder / "research_report.md").read_text("utf-8"), sheet

    return run


def test_a_card_is_quoted_only_on_this_release_and_with_its_subject(publish):
    text, sheet = publish("larkspur/WrenSpeech-Full", CARD)
    assert "Quoted from “Recommended temperature”:" in text
    assert "need a low temperature. We have seen much better results" in text
    assert "up to 60s. Input longer than 60s may cause" in text
    assert [words for words in ("WrenSpeech2", "WER of", "6,000", "longer input") if words in text] == []
    assert (sheet.license, sheet.licence_text) == (None, "“All our open-weight models are licensed under Apache 2.0.”")


def test_a_copy_whose_card_gives_sizes_has_no_estimated_fit(publish):
    config = DENSE | {"quantization_config": {"quant_method": "fp8"}}
    card, base = "# Wren\n\n", {"base_model": "larkspur/Wren", "base_model_relation": "quantized"}
    assert "fits on" in publish("packer/Wren-FP8", card, config, cardData=base)[0]
    text, sheet = publish("boxer/Wren-FP8", card + table("Branch|Size", "main|16.94 GB"), config, cardData=base)
    assert "fits on" not in text and "GPUs needed" not in text and not sheet.gpus


@pytest.mark.parametrize(
    ("texts", "relative"),
    [
        (["Wren 2 is fast."], False),
        (["Wren 2 OCR is fast."], True),
        (["It is fast.", "Wren-2-70B"], True),
        (["Wren-2-8B is faster than Wren-1-8B.", "Wren-2-70B"], False),
    ],
)
def test_the_first_name_in_a_sentence_or_heading_is_its_subject(texts, relative):
    assert is_on_a_relative(texts, "Wren-2-8B-Instruct") == relative


def test_a_technique_is_listed_by_its_name_and_not_again_by_its_description():
    paper = "# Wren\n\n## Introduction\n\nWe present a novel positional embedding algorithm, termed TideRoPE."
    assert [found.name for found in find_techniques(dossier_of(paper=paper)) if found.is_new] == ["TideRoPE"]


def test_a_note_on_a_rows_name_may_be_why_two_tables_differ():
    card = table(HEADER, "MMLU|72.0|68.2", "GSM8K|88.7|75.0")
    paper = table(HEADER, "MMLU|72.0|68.2", "GSM8K†|85.4|71.0")
    assert triangulate(dossier_of(card=card, paper=paper.replace("†", ""))).conflicts
    assert not triangulate(dossier_of(card=card, paper=f"{paper}† The questions were spoken.")).conflicts


def test_tables_that_agree_nowhere_are_not_known_to_disagree():
    card, paper = (table("Benchmark|Wren-2-8B", f"GSM8K|{value}") for value in (88.7, 85.4))
    found = triangulate(dossier_of(card=card, paper=paper))
    assert (found.conflicts, found.agreement.unsettled) == ([], 1)


def test_a_table_that_rules_mostly_cannot_read_is_listed_as_unread():
    card = "## Results\n\n" + table(HEADER, "MMLU|72.0|68.2", "DROP|1.0/2.0|3.0/4.0", "MATH|1.5/2.5|3.5/4.5")
    found = triangulate(dossier_of(card=card))
    assert (found.published, found.unread) == ([], ["card.t1"])


def test_a_benchmark_that_lost_its_figures_does_not_title_the_rows_below():
    rows = ["LibriSpeech||", "GigaSpeech|8.45|9.37", "Fleurs-en|3.35|2.94"]
    scores = extract_scores(dossier_of(card="## Results\n\n" + table(HEADER, *rows)))
    assert {(score.benchmark, score.setting) for score in scores} == {("GigaSpeech", ()), ("Fleurs-en", ())}


def test_a_plus_makes_another_benchmark():
    scores = extract_scores(dossier_of(card=table(HEADER, "RefCOCO val|90.5|90.6", "RefCOCO+ val|85.4|88.2")))
    assert len({score.benchmark for score in scores}) == 2


def test_the_names_of_a_cells_benchmarks_are_no_subset_of_one():
    parts = {Place("r", 0, n): Label(benchmark=name, printed_as=name) for n, name in ((1, "MMLU"), (2, "BBH"))}
    assert _with_parts({Place("r", 0, 0): Label(tags=("MMLU BBH", "5-shot")), **parts}, "r", 0).tags == ("5-shot",)


def test_a_headers_mode_does_not_hold_where_a_note_gives_another():
    card = table("Benchmark|Wren-2-8B (Thinking)", "MMLU|72.0", "SWE-bench Verified|60.0")
    scores = extract_scores(dossier_of(card=f"{card}The SWE-bench series was run in non-thinking mode."))
    assert [score.setting for score in scores] == [("thinking",), ()]


def test_a_record_says_how_many_of_its_scores_have_a_footnote():
    card = table(HEADER, "MMLU|72.0|68.2†", "GSM8K|88.7|75.0") + "† It may have failed to follow the prompt."
    said = {item.id: item.text for item in triangulate(dossier_of(card=card)).evidence}
    assert "2 wins, 0 ties and 0 losses (1 with a footnote in the source)" in said["calc.record-tern-9b"]


FAMILY_CARD = """# Wren-H3-7B-Base

Wren-H3-7B-Base is a model with a new architecture, trained on 2 trillion tokens of text.

Our hosted service now supports inference with a window of 192,000 tokens, and 3 tools!

## Updates

We have released Wren-H3-13B-Chat, in which:

- The training data now has 3 trillion tokens, and the model reasons much better.

## Quantisation

|Precision|Wren-H3-7B-Chat|
|---|---|
|4 bits|50.1|

We find that quantisation to 4 bits for inference loses only 2 points of accuracy.

## Architecture

H3-Upscaler: Feeds the 768p result back through 12 layers of attention to reach 2K.

## H3-Refiner

We use a decoder with 16 layers of attention and 8 heads to sharpen each frame.

## Speed

The small I2V-5B supports inference on only 1 GPU with 24 GB of memory.
"""


def test_words_that_stand_beside_another_model_are_not_quoted(publish):
    text, _ = publish("larkspur/Wren-H3-7B-Base", FAMILY_CARD)
    assert "trained on 2 trillion tokens" in text
    others = ("3 trillion", "loses only", "768p", "24 GB", "192,000", "sharpen")
    assert [words for words in others if words in text] == []


def test_a_papers_column_is_not_this_models_where_its_text_is_on_a_preview():
    def own(subject):
        text = f"We evaluate {subject}. {subject} is strong. {subject} is small."
        paper = f"## Evaluation\n\n{text}\n\n" + table("Benchmark|Wren-2|Tern-9B", "MMLU|72.0|68.2")
        return [score.value for score in extract_scores(dossier_of(paper=paper)) if score.whose == "own"]

    assert (own("Wren-2"), own("Wren-2-Preview")) == ([72.0], [])


def test_in_a_paper_a_name_that_adds_a_word_is_a_relatives():
    assert is_on_a_relative(["Wren-2-Preview saw 5T tokens."], "Wren-2-8B", sized_only=True)
    assert not is_on_a_relative(["Unlike Wren-1, it saw 8T tokens."], "Wren-2-8B", sized_only=True)


def test_a_stated_size_is_not_called_the_total(publish):
    text, _ = publish("larkspur/Wren-7B", "# Wren\n", {"model_type": "wren"})
    assert "7B parameters (according to its name; the total was not counted)" in text and "in total" not in text


def test_patches_beside_a_vocabulary_make_no_image_encoder(publish):
    config, task = DENSE | {"patch_size": 30}, {"pipeline_tag": "image-text-to-text"}
    assert "Image encoder" not in publish("larkspur/Wren-Eye", "# Wren\n", config, **task)[0]
    config = DENSE | {"vision_config": {"patch_size": 30}}
    assert "Image encoder" in publish("larkspur/Wren-Lens", "# Wren\n", config, **task)[0]


def test_an_encoder_has_no_output_head_and_its_reserved_positions_are_no_context(publish):
    config = {"model_type": "xlm-roberta", "architectures": ["XLMRobertaModel"], "pad_token_id": 1}
    config |= {"hidden_size": 64, "intermediate_size": 256, "num_hidden_layers": 2, "num_attention_heads": 4}
    text, _ = publish("larkspur/Wren-Embed", "# Wren\n", config | {"vocab_size": 1000, "max_position_embeddings": 514})
    assert "Parameters by component" in text
    assert [words for words in ("Output head", ", tied", "514 tokens", "up to 514") if words in text] == []


def test_a_papers_section_that_opens_on_a_relative_is_not_quoted(web, tmp_path, monkeypatch):
    monkeypatch.setattr("assay.release.bundle.to_pdf", lambda *_: b"%PDF-")
    web.publish("larkspur/Wren-2-8B", "# Wren\n")

    def quoted(subject):
        paper = tmp_path / f"{subject}.md"
        data = "The model is trained on 1.5 trillion tokens of data, at a length of 4,096 tokens."
        paper.write_text(f"# Wren-2\n\n## Training\n\nHere is {subject}.\n\n### Data\n\n{data}\n", "utf-8")
        folder = research("larkspur/Wren-2-8B", tmp_path / subject, no_llm=True, papers=[str(paper)]).folder
        return "1.5 trillion" in (folder / "research_report.md").read_text("utf-8")

    assert quoted("Wren-2") and not quoted("Wren-2-Preview")


def test_a_setting_under_an_average_is_no_benchmark():
    head = "<tr><th>Model</th><th colspan=2>Average</th><th colspan=2>MMLU</th></tr>"
    head += "<tr><th>Model</th>" + "<th>n=0</th><th>n=5</th>" * 2 + "</tr>"
    body = "".join(f"<tr><td>{name}</td>{'<td>50.0</td><td>60.0</td>' * 2}</tr>" for name in ("Wren-2-8B", "Tern-9B"))
    scores = extract_scores(dossier_of(card=f"<table><thead>{head}</thead>{body}</table>"))
    assert {score.benchmark for score in scores} == {"Average", "MMLU"}


def test_a_sentence_on_training_above_a_table_does_not_make_its_scores_a_base_models():
    told = (
        "Following pretraining, the models are optimised further on a smaller set of triplets that were mined for it."
    )
    scores = extract_scores(dossier_of(card=f"# Wren\n\n{told}\n\n" + table(HEADER, "MMLU|70.0|60.0")))
    assert [score.setting for score in scores] == [(), ()]


@pytest.mark.parametrize("heading", ["License", "Quick Start\n\n### Copyright"])
def test_a_quotation_of_the_terms_does_not_stop_short_of_the_restriction(publish, heading):
    terms = "WrenSpeech-Full can be deployed with vLLM 0.9 for commercial use under our model license. Not for sale."
    text, _ = publish(
        "larkspur/WrenSpeech-Full",
        f"# WrenSpeech-Full\n\nIt is a model that we made for all to use.\n\n## {heading}\n\n{terms}\n",
    )
    assert text.count("under our model license.") == text.count(terms) > 0


def test_an_appendix_that_names_no_model_is_not_quoted_as_this_ones_training(publish, monkeypatch):
    card = "# Wren-8B\n\nIt is a model that we made for all to use.\n\n## Training\n\n"
    card += "All models were first trained from scratch for 300 billion tokens with a decaying learning rate.\n"
    assert "300 billion" in publish("larkspur/Wren-8B", card)[0]
    section = DocumentBuilder.section
    monkeypatch.setattr(DocumentBuilder, "section", lambda *given, **more: section(*given, **more | {"appendix": True}))
    assert "300 billion" not in publish("larkspur/Wren-9B", card.replace("8B", "9B"))[0]
