import pytest

from tests.support.dossiers import table
from tests.support.stages import research

MODEL = "larkspur/Wren-2-8B"
CLAIM = "Wren-2-8B achieves a state-of-the-art 80.3 on MMLU among open models."


@pytest.fixture(autouse=True)
def no_typesetting(monkeypatch):
    monkeypatch.setattr("assay.release.bundle.to_pdf", lambda *_: b"%PDF-")


def grade(web, folder, card, words, config=None):
    web.publish(MODEL, f"# Wren-2-8B\n\n{card}", config)
    text = (research(MODEL, folder, mode="quick", no_llm=True).folder / "research_report.md").read_text("utf-8")
    rows = text.partition("# Claims and Evidence")[2].splitlines()
    return next(row for row in rows if words in row).split(" | ")[1].strip("*")


@pytest.mark.parametrize(
    ("rest", "standing"),
    [
        ("", "not checked"),
        (table("Benchmark|Wren-2-8B|Tern", "GSM8K|80.3|70.1"), "not checked"),
        (table("Benchmark|Wren-2-8B|Wren-2-3B", "MMLU|81.9|80.3"), "not checked"),
        (table("Benchmark|Wren-2-8B|Tern", "MMLU|80.3|70.1"), "vendor only"),
    ],
)
def test_a_table_is_a_claims_basis_only_if_it_gives_this_model_that_figure(web, tmp_path, rest, standing):
    assert grade(web, tmp_path, f"{CLAIM}\n\n## Evaluation\n\n{rest}", "state-of-the-art") == standing


@pytest.mark.parametrize(("positions", "standing"), [(131_072, "computed"), (1_048_576, "vendor only")])
def test_a_context_length_is_computed_only_if_the_config_gives_it(web, tmp_path, positions, standing):
    config = {"model_type": "llama", "max_position_embeddings": positions}
    assert grade(web, tmp_path, "Wren-2-8B has a 128K context window.", "tokens of context", config) == standing


def test_a_score_that_only_a_sentence_gives_is_tabled(web, tmp_path):
    web.publish(MODEL, "# Wren-2-8B\n\nWren-2-8B achieves 71.5% on MMLU.")
    published = research(MODEL, tmp_path, mode="quick", no_llm=True)
    assert published.state == "completed"
    assert "| MMLU | 71.5" in (published.folder / "research_report.md").read_text("utf-8")
