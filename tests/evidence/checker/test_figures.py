import pytest

from assay.evidence.bindings import read_marks, with_marks
from assay.evidence.model import Claim
from assay.evidence.prose import Sentence, claims_from


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("The main stage takes [[5.6 trillion|{}]] tokens.", "5.6T"),
        ("The main stage takes about [[5,600 billion|{}]] tokens.", "5.6T"),
        ("The rate is [[$3.2 \\times 10^{{-4}}$|{}]].", "5.6T"),
        ("Contexts reach [[131,072|{}]] tokens.", "128K"),
        ("Decoding is [[2.4×|{}]] faster.", "2.4 times"),
        ("The cache shrinks by **[[62%|{}]]**.", "62%"),
        ("It has [[40|{}]] layers.", "num_hidden_layers: 40"),
        ("The floor is [[`-2 ** 32 + 1`|{}]].", "floor ="),
        ("It reaches [[1.26 trillion|{}.r1]] operations a second.", "TFLOP/s"),
        ("At batch size 32 it falls by [[4.7|{}.r1]].", "TFLOP/s"),
        ("Each token takes [[80 KiB|{}]].", "81,920"),
    ],
)
def test_a_figure_that_its_place_prints_is_supported(check, at, text, words):
    assert check(text.format(at(words))).verdict == "supported"


@pytest.mark.parametrize(
    ("text", "words", "verdict"),
    [
        ("The main stage takes 5.6 trillion tokens.", "5.6T", "unsupported"),
        ("The main stage takes [[5.6 billion|{}]] tokens.", "5.6T", "unsupported"),
        ("The main stage takes [[5.6|{}]] billion tokens.", "5.6T", "unsupported"),
        ("It is a [[2.1|{}]]-point gain.", "2.1B tokens", "unsupported"),
        ("The cache shrinks by [[62% over 19 days|{}]].", "62%", "unsupported"),
        ("The cache changes by [[-62%|{}]].", "62%", "unsupported"),
        ("It has [[40|card.999]] layers.", "num_hidden_layers: 40", "unsupported"),
        ("It has [[42|{}]] layers.", "num_hidden_layers: 40", "contradicted"),
        ("It has [[forty|{} layers.", "num_hidden_layers: 40", "unsupported"),
    ],
)
def test_any_other_figure_fails(check, at, text, words, verdict):
    assert check(text.format(at(words)), at(words)).verdict == verdict


def test_a_unit_that_only_a_header_gives_is_left_to_the_reviewer(check, at):
    assert "no unit" in check(f"It reaches [[1.26 trillion|{at('TFLOP/s')}]] operations a second.").doubts[0]


def test_a_binding_is_narrowed_to_its_cell_or_its_words(checker, dossier, at):
    text = f"Plover-2-9B gets [[73.5|card.t2.r1]] on MMLU, with contexts of [[128K|{at('128K')}]] tokens."
    ((claim, _),) = checker.settle(claims_from(dossier, [Sentence(text=text)]))
    assert claim.cited == ["card.t2.r1c3", at("128K")]
    assert claim.figures[1].quote == "Contexts reach 128K tokens."


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("It gains [[7.5|= 73.5 - 66.0]] points.", "supported"),
        ("That is [[11%|= 73.5 / 66 - 1]] more.", "supported"),
        ("It gains [[8.5|= 73.5 - 66.0]] points.", "contradicted"),
        ("It gains [[9.5|= 73.5 - 64.0]] points.", "unsupported"),
        ("It gains [[7.5|= __import__('os')]] points.", "unsupported"),
        ("It gains [[7|= 7]] points.", "unsupported"),
    ],
)
def test_a_formula_is_recomputed_from_numbers_that_are_cited(check, text, verdict):
    assert check(text, "card.t2").verdict == verdict


def test_an_illustration_is_free_and_what_follows_from_it_is_recomputed(check):
    given = ["Suppose that [[17|suppose]] readers each keep [[300|suppose]] pages."]
    assert check("All 17 then keep [[5,100|= 17 * 300]] pages.", earlier=given).verdict == "supported"
    assert check("They then keep [[5,200|= 17 * 300]] pages.", earlier=given).correction == "5,100"
    assert check("They then keep 5,100 pages.", earlier=given).verdict == "unsupported"
    assert check("Say it scores [[99|suppose]] on MMLU.").verdict == "unsupported"


@pytest.mark.parametrize("text", ["Three ideas matter.", "It takes half as long.", "It costs $2d$, in 16 bits."])
def test_everyday_numbers_need_no_binding_but_the_reviewer_is_told(check, text):
    found = check(text)
    assert (found.verdict, bool(found.doubts)) == ("unchecked", True)


def test_a_note_is_bound_only_to_places_that_it_cites(checker, at):
    note = Claim(text="It saw 5.6T tokens in 18 days.", evidence=[at("5.6T")])
    bound = checker.bind_to_cited(note)
    assert [(figure.text, figure.place) for figure in bound.figures] == [("5.6T", at("5.6T"))]
    assert checker.check_paragraph([bound])[0].verdict == "unsupported"


@pytest.mark.parametrize(
    "marked",
    [
        "It has [[40|config.layers]] layers, [[8|= 40 - 32]] more.",
        "Take [[$|x| = 3$|suppose]].",
        "$W = [[1, 2], [0, 1]]$",
    ],
)
def test_marks_are_read_and_written_alike(marked):
    text, figures = read_marks(marked)
    assert "|config" not in text
    assert with_marks(Claim(text=text, figures=figures)) == marked


def test_a_setting_that_several_cells_print_is_bound_to_their_table(check):
    found = check("Both runs warm up for [[500|paper.t2]] steps.")
    assert (found.verdict, found.evidence) == ("supported", ["paper.t2"])
    assert "paper.t2.r1c2, paper.t2.r1c3" in found.doubts[0]


@pytest.mark.parametrize(("layer", "holds"), [("37", True), ("7", False)])
def test_an_ordinal_prints_its_number(check, at, layer, holds):
    assert check(f"They probe layer [[{layer}|{at('37th')}]].").publishable == holds


def test_only_a_count_above_two_is_pointed_out_to_the_reviewer(check):
    assert check("One gate, between 0 and 1, has two jobs and five parts.").doubts == ["“five” is bound to nothing."]
