from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assay.evidence.model import Claim

OBLIQUE = Claim(text="The bill assumes a fleet numbering 256.")
QUOTATION = "The run took 18 days on 256 GPUs"


@pytest.fixture
def passage(dossier):
    return next(item.id for item in dossier.evidence.values() if QUOTATION in item.text)


def test_a_real_quotation_rescues_an_unsupported_claim(checker, passage):
    assert checker.check_paragraph([OBLIQUE])[0].verdict == "unsupported"
    confirmed = checker.confirm(OBLIQUE, quotation=QUOTATION, evidence=[passage])
    assert (confirmed.verdict, confirmed.evidence) == ("supported", [passage])


def test_a_quotation_must_stand_in_the_evidence_and_carry_the_figure(checker, passage):
    assert not checker.confirm(OBLIQUE, quotation="The fleet numbers 256 GPUs", evidence=[passage]).publishable
    assert not checker.confirm(OBLIQUE, quotation=QUOTATION, evidence=["card.1"]).publishable
    assert not checker.confirm(OBLIQUE, quotation="The run took 18 days", evidence=[passage]).publishable
    named = Claim(text="The Glimmerfold fleet numbers 256.")
    assert not checker.confirm(named, quotation=QUOTATION, evidence=[passage]).publishable


def test_a_formula_rescues_a_computed_claim(checker, passage):
    claim = Claim(text="The bill comes to about $332,000.")
    assert checker.confirm(claim, evidence=[passage], formula="18 * 24 * 256 * 3").verdict == "supported"
    assert not checker.confirm(claim, evidence=[passage], formula="83000 * 4").publishable


def test_nothing_rescues_a_contradicted_claim(checker):
    claim = Claim(text="Plover-2-9B scores 77.7 on MMLU.")
    assert checker.confirm(claim, quotation="73.5 | 81.2 | 77.7", evidence=["card.t2"]).verdict == "contradicted"


def test_threads_share_a_checker(checker):
    claims = [Claim(text=f"The model has {layers} layers.") for layers in range(30, 50)]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(checker.check_paragraph, [claims] * 4))
    assert results == [checker.check_paragraph(claims)] * 4


PIECES = "MMLU Plover-2-9B Osprey-3 scores by from to of than beats 0 73.5 1e99 0% 0x 10^-400 $ ` ( ) , and 1/0 Suppose"


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.lists(st.sampled_from(PIECES.split()) | st.text(max_size=5), max_size=14).map(" ".join), st.text(max_size=8))
def test_any_text_gets_a_verdict_with_a_reason_if_it_fails(checker, text, formula):
    for check in checker.check_paragraph([Claim(text=text, formula=formula, evidence=["card.t2", "nowhere"])] * 2):
        assert check.publishable or check.reason
