from assay.deepdive.findings import MOST_DETAILS, gather
from assay.deepdive.model import CodeMap, Comparison, Innovation, PaperClaims, Statement
from assay.evidence.model import Claim


def test_no_reviewed_finding_is_cut_from_a_long_list():
    texts = [f"Detail {number}." for number in range(MOST_DETAILS + 5)]
    statements = [Statement(kind="omitted", innovation=None, claims=[Claim(text=text)]) for text in texts]
    claims = PaperClaims(innovations=[Innovation(name="Mixer")])
    found = gather(claims, CodeMap(innovations=[]), [], Comparison(statements=statements))
    assert [finding.summary for finding in found] == texts
