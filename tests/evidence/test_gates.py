import pytest

from assay.evidence.gates import WAIVERS, lint_paragraph, read_waivers


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("The router " + "sends tokens on and " * 10 + "stops.", "43 words"),
        ("The cache — a small one — fits.", "em dash"),
        ("The cache (which holds one key and one value for each token) fits.", "parentheses"),
        ("It is **small**, **fast** and **cheap** to run.", "stacked emphasis"),
        ("The gain is truly remarkable.", "stacked emphasis"),
        ("The kernel is blazingly fast.", "hype"),
        ("This could potentially help.", "hedge"),
        ("**Mechanism:** the router picks four experts.", "label"),
        ("The paper delves into routing.", "delves"),
    ],
)
def test_lint_names_the_fault(text, words):
    (problem,) = lint_paragraph(text)
    assert words in problem


@pytest.mark.parametrize(
    "text",
    [
        "The router picks four experts — the rest stay idle. Each token (about one word) costs $0.01.",
        "The card calls it “a groundbreaking, unprecedented leap”.",
        "Each trajectory is scored by a test harness.",
        "It calls `delve(a, b, c, d, e, f, g, h, i)` on $(a + b + c + d + e)$.",
        "",
    ],
)
def test_lint_leaves_plain_prose_quotations_and_code_alone(text):
    assert lint_paragraph(text) == []


@pytest.mark.parametrize(
    "content",
    [
        b"gate: notes-coverage\njustification: A short card.\n",
        b"# Waivers\n\n## notes-coverage\n\njustification: A short\n  card.\n\nAn aside.\n",
        b"\xef\xbb\xbf- **Gate:** `Notes_Coverage`\r\n- **Justification**: A short card.\r\n",
        "## notes-coverage\nJustification:\n\nA short card.".encode("utf-16"),
    ],
)
def test_waivers_are_read_as_people_write_them(tmp_path, content):
    (tmp_path / WAIVERS).write_bytes(content)
    assert read_waivers(tmp_path) == {"notes-coverage": "A short card."}


def test_a_waiver_needs_a_justification_of_its_own(tmp_path):
    assert read_waivers(tmp_path) == {}
    (tmp_path / WAIVERS).write_text("## numbers\n## prose\njustification: Style.\n<!--\ngate: x\njustification: y\n-->")
    assert read_waivers(tmp_path) == {"numbers": "", "prose": "Style."}
