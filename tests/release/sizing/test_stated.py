import pytest

from assay.documents.reader import read_bytes
from assay.release.sizing import Published, size_model, statements_about


def stated(model, card=""):
    statements = statements_about(f"lab/{model}", read_bytes(card.encode(), "markdown"), "card")
    return {statement.what: statement.printed for statement in reversed(statements)}


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ("Wren-2-30B-A3B-Instruct", {"total": "30B", "active": "3B"}),
        ("wren-135m", {"total": "135M"}),
        ("Wren-7B-Instruct-1M", {"total": "7B"}),
        ("Wren-17B-16E", {"active": "17B"}),
        ("Wren-8x7B", {}),
        ("Wren-E2B", {}),
        ("Wren-1_8B", {}),
        ("Wren-4bit", {}),
    ],
)
def test_a_name_gives_only_what_it_means(model, expected):
    assert stated(model) == expected


@pytest.mark.parametrize(
    "card",
    [
        "Meet Wren-2-Pro with 1.2T parameters (40B activated) and Wren-2-Flash with 90B parameters (9B activated).",
        "Wren 2 Pro has 1.2T parameters. Wren 2 Flash is smaller. It has 90B total parameters, and 9B are active.",
        "| Model | #Params | #Activated Params |\n|-|-|-|\n| Wren-2-Pro | 1.2T | 40B |\n| Wren-2-Flash | 90B | 9B |",
        "| | Wren-2-Pro | Wren-2-Flash |\n|-|-|-|\n| Total Params | 1.2T | 90B |\n| Active Params | 40B | 9B |",
        "- Number of Parameters: 90B in total and 9B activated",
    ],
)
def test_a_siblings_figure_is_not_taken(card):
    assert stated("Wren-2-Flash", card) == {"total": "90B", "active": "9B"}


def test_figures_for_another_model_or_for_several_are_ignored():
    card = "Wren-2 builds on Finch-1, which has 70B parameters.\n\n- Parameters: 3B\n- Parameters: 9B"
    assert stated("Wren-2", card) == {}


def test_the_advertised_context_beats_the_configs():
    card = read_bytes(b"Unlike Wren-X1, the X2 model supports a context length of 1 million tokens.", "markdown")
    statements = statements_about("lab/Wren-X2", card, "card")
    sizing = size_model("lab/Wren-X2", {"max_position_embeddings": 9_000_000}, Published(statements=statements))
    assert (sizing.context, statements[0].evidence) == (1_000_000, "card.1")


def test_without_a_config_the_size_is_as_stated():
    sizing = size_model("lab/Wren-7B", None, Published(statements=statements_about("lab/Wren-7B", None, "card")))
    assert sizing.as_metadata() == {"total": 7 * 10**9, "active": None, "basis": "stated"}


@pytest.mark.parametrize(
    "card",
    [
        "Wren-2 has 8.2 billion parameters and a 128k context window.",
        "This model has 8.2B parameters. It supports a context of up to 128K tokens.",
    ],
)
def test_a_card_need_not_spell_out_the_whole_name(card):
    assert stated("Wren-2-8B-Instruct", card) == {"total": "8.2B", "context": "128K"}


def test_a_familys_figures_are_not_one_members():
    card = "Wren-2 has a 128k context window, and comes with 1B, 8B or 27B parameters."
    assert stated("Wren-2-1B", card) == {"total": "1B"}


def test_a_sentence_with_two_sizes_gives_neither():
    assert stated("Wren-2", "Wren-2 grows from 30B parameters (3B active) to 70B parameters (5B active).") == {}


def test_a_cell_gives_the_total_and_not_the_effective_size():
    card = "| | E2B | E4B |\n|-|-|-|\n| Total Parameters | 2.1B effective (5.3B in all) | 4B effective (9B in all) |"
    assert stated("Wren-E2B", card) == {"total": "5.3B"}
