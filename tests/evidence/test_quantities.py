import pytest

from assay.evidence.quantities import find_quantities


def one(text):
    (quantity,) = find_quantities(text)
    return quantity


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("2.1B tokens", 2.1e9, ""),
        ("36,000 billion", 3.6e13, ""),
        ("twenty-four heads", 24, ""),
        ("half a million", 5e5, ""),
        ("7.3e-6", 7.3e-6, ""),
        ("7.3 × 10⁻⁶", 7.3e-6, ""),
        (r"$7.3\times10^{-6}$", 7.3e-6, ""),
        ("10^-3", 1e-3, ""),
        ("14.8万亿", 1.48e13, ""),
        ("a 2.1-point gain", 2.1, "points"),
        ("three quarters of it", 75, "percent"),
        ("fourfold", 4, "times"),
        ("3.5x", 3.5, "times"),
        ("$5.6 million", 5.6e6, "money"),
        ("2 GPU hours", 7200, "seconds"),
        ("12.5Hz", 12.5, ""),
        ("80 GB", 8e10, "bytes"),
        ("top-8 routing", 8, ""),
        ("a bias of -0.5", -0.5, ""),
    ],
)
def test_values_and_units(text, value, unit):
    assert (one(text).value, one(text).unit) == (pytest.approx(value), unit)


@pytest.mark.parametrize(
    "text",
    ["Plover-2-9B", "FP8 on an H800", "v4.60.2", "Table 6", "arXiv:2302.90011", "2025-03-04", "AIME'24", "as in [12]"],
)
def test_digits_that_are_no_figures(text):
    assert find_quantities(text) == []


@pytest.mark.parametrize(
    ("claim", "source", "same"),
    [
        ("131,072", "128K", True),
        ("128K", "131072", True),
        ("about 944B", "943.7B", True),
        ("about 2,100", "2121", True),
        ("10%", "0.1", True),
        ("over 86", "88", True),
        ("48 hours", "2 days", True),
        ("over 86", "85.5", False),
        ("30", "32", False),
        ("roughly 20%", "21.7", False),
        ("2.1 points", "2.1%", False),
        ("2.1M", "2.1B", False),
        ("2 hours", "2 days", False),
    ],
)
def test_restating(claim, source, same):
    assert one(claim).restates(one(source)) is same


def test_a_range_shares_its_unit():
    assert [(quantity.value, quantity.unit) for quantity in find_quantities("85–90%")] == [
        (85, "percent"),
        (90, "percent"),
    ]


def test_a_snapshots_date_after_a_name_is_no_figure():
    assert [figure.text for figure in find_quantities("Wren-V3 0324 scores 0.0324 on 1024.")] == ["0.0324", "1024"]
