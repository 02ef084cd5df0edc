import pytest

from assay.documents.formulas import inline_math
from assay.documents.references import citation, reference_from


@pytest.mark.parametrize(
    "entry",
    [
        "Ann Lee and Cy van Roe. Paired heads for all. arXiv preprint arXiv:2305.90003, 2023b.",
        "Lee, A. B. and van Roe, C.|Paired heads for all.|CoRR, abs/2305.90003, 2023b.",
        "Ann Lee and Cy van Roe. 2023b. Paired heads for all. https://arxiv.org/abs/2305.90003v2.",
        "A. Lee and C. van Roe, “Paired heads for all,” arXiv:2305.90003, pp. 1990–2001, 2023b.",
    ],
)
def test_the_usual_styles_give_the_same_reference(entry):
    reference = reference_from("k", entry.split("|"))
    assert (reference.title, reference.arxiv_id) == ("Paired heads for all", "2305.90003")
    assert citation(reference) == "Lee and van Roe, 2023b"


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\mathbf{85.5}^{\dagger}", "85.5†"),
        (r"3\cdot10^{-4}", "3 × 10^-4"),
        (r"71.2_{\pm 0.3}", "71.2± 0.3"),
        (r"16{,}384", "16,384"),
        (r"_{\text{base}}", "_base"),
        (r"\bm{x}_t \label{a}", r"$\boldsymbol{x}_t$"),
    ],
)
def test_math_that_is_only_a_figure_is_plain_text(latex, text):
    assert inline_math(latex) == text
