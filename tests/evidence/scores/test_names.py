import pytest

from assay.evidence.dossier import Dossier
from assay.evidence.scores import Owners, same_model


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("larkspur/Wren-2-8B-Instruct", "Wren2 8B-Inst.", True),
        ("Tern-Opal-3.5-1022", "Tern 3.5 Opal (10-22)", True),
        ("BlueWren-V4-Pro", "BW-V4-Pro Max", True),
        ("BlueWren-V4-Pro", "V4-Pro (Thinking)", True),
        ("Wren-30B-A3B", "Wren 30B", True),
        ("Wren-2-8B", "Wren-2.5-8B", False),
        ("Wren-2-8B", "Wren-2-80B", False),
        ("Wren-2", "Wren-2-Max", False),
        ("Wren-R1", "Wren-R1-0528", False),
        ("Wren-2-8B", "Tuned-Wren-2-8B", False),
    ],
)
def test_same_model(first, second, same):
    assert same_model(first, second) is same


@pytest.mark.parametrize(
    ("model", "printed", "owner"),
    [
        ("Wren-2-8B-Instruct", "Wren-2-8B-Base", "own"),
        ("Wren-2-8B-Instruct", "Wren 2 IT 8B", "own"),
        ("Wren-2-8B-Instruct", "Ours", "own"),
        ("Wren-2-8B-Instruct", "8B", "own"),
        ("Wren-2-8B-Instruct", "Larkspur Wren-2 8B", "own"),
        ("Wren-2-8B-Instruct", "Wren-2-8B-Thinking", "sibling"),
        ("Wren-2-8B-Instruct", "Wren-2-70B", "sibling"),
        ("Wren-2-8B-Instruct", "Wren 1 8B", "predecessor"),
        ("Wren-2-8B-Instruct", "Tern-2-8B", "baseline"),
        ("Wren-2-8B-Base", "Wren-2-8B-Instruct", "sibling"),
        ("Wren-2-8B-v0.3", "Wren 2 8B", "own"),
        ("Wren-2-mini-instruct", "Wren-2-mini-Ins (3.8B)", "own"),
        ("Wren-2-Scout-17B-16E-Instruct", "Wren 2 Scout", "own"),
        ("Wren-Small-3.1-24B-Instruct-2503", "Small 3.1 24B Instruct", "own"),
        ("Wren-Small-3.1-24B-Instruct-2503", "Wren Small 3.1", "own"),
        ("Wren-2-1124-7B-Instruct", "Wren 2 7B Instruct", "own"),
        ("Wren-1-8B-Thinking", "Wren-1-8B-Instruct", "predecessor"),
        ("Wren-1-8B-Thinking", "Wren 1 8B Thinking", "own"),
    ],
)
def test_whose(model, printed, owner):
    dossier = Dossier(model_id=f"larkspur/{model}", predecessor_id="larkspur/Wren-1-8B-Instruct")
    assert Owners(dossier).whose(printed) == owner


def test_a_shortened_name_is_not_this_model_when_it_could_be_another():
    dossier = Dossier(model_id="larkspur/Wren-2-8B")
    assert Owners(dossier, ["Wren-2"]).whose("Wren-2") == "own"
    assert Owners(dossier, ["Wren-2", "Wren-2-70B"]).whose("Wren-2") == "sibling"
    dated = Dossier(model_id="larkspur/Wren-2-8B-2507")
    assert Owners(dated, ["Wren-2-8B", "Wren-2-8B-2507"]).whose("Wren-2-8B") == "sibling"
