import io
import json
import zipfile

import pymupdf
import pytest

from assay.documents.draft import read_draft
from assay.documents.reader import read_bytes
from assay.errors import UnreadableError
from assay.evidence.quantities import find_quantities
from assay.sources.local import read_with_includes

CLAIM = "Wren scores 85.3 on GSM8K."
BODY = "The model keeps a bookmark in every book that it reads, and it finds each one again later. " * 3


def places(draft):
    return {sentence.text: sentence.line for paragraph in draft.paragraphs for sentence in paragraph}


def word_file(body):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as zipped:
        space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
        zipped.writestr("word/document.xml", f'<w:document xmlns:w="{space}"><w:body>{body}</w:body></w:document>')
    return packed.getvalue()


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("a.md", f"# Notes\n\n!!! note\n\n    {CLAIM}\n", 5),
        ("a.md", f"```{{note}}\n{CLAIM}\n```\n", 2),
        ("a.md", f'=== "Results"\n\n    {CLAIM}\n', 3),
        ("a.md", f"---\n# Results\n\n{CLAIM}\n\n---\nMore.\n", 4),
        ("a.tex", f"\\section{{Results}}\n{CLAIM}\n", 2),
        ("a.tex", f"Text.\n\n\\begin{{figure}}\\includegraphics{{a}}\\caption{{{CLAIM}}}\\end{{figure}}\n", 3),
        ("a.html", f"<h1>Notes</h1><aside><p>{CLAIM}</p></aside>", 1),
    ],
)
def test_a_claim_is_read_wherever_it_stands(name, text, line):
    assert places(read_draft(text.encode(), name))[CLAIM] == line


def test_an_included_file_is_read_and_a_missing_one_is_named(tmp_path):
    (tmp_path / "main.tex").write_text("\\begin{document}\nText.\n\n\\input{results}\n\\input{gone}\n\\end{document}")
    (tmp_path / "results.tex").write_text(CLAIM)
    draft = read_draft(read_with_includes(tmp_path / "main.tex"), "main.tex")
    assert [s.file for paragraph in draft.paragraphs for s in paragraph if s.text == CLAIM] == ["results.tex"]
    assert "gone" in draft.unread[0].text
    assert read_draft(b'Text.\n\n--8<-- "results.md"\n', "a.md").unread[0].line == 3


def test_a_slide_title_is_read_and_a_scanned_page_is_named():
    with pymupdf.open() as pdf:
        page = pdf.new_page()
        page.insert_text((72, 80), CLAIM, fontsize=24)
        page.insert_textbox(pymupdf.Rect(72, 200, 520, 400), BODY)
        picture = page.get_pixmap(dpi=20)
        scan = pdf.new_page()
        scan.insert_image(scan.rect, pixmap=picture)
        draft = read_draft(pdf.tobytes(), "slides.pdf")
    assert places(draft)[CLAIM] == 1
    assert [gap.text for gap in draft.unread] == ["Pages that are only images were not read: 2."]


def test_a_word_file_is_read_without_its_tracked_deletions():
    deleted = "<w:del><w:r><w:delText>It scores 99.</w:delText></w:r></w:del>"
    content = word_file(f"<w:p><w:r><w:t>First.</w:t></w:r></w:p><w:p>{deleted}<w:r><w:t>{CLAIM}</w:t></w:r></w:p>")
    assert places(read_draft(content, "a.docx")) == {"First.": 1, CLAIM: 2}


def test_a_notebook_gives_its_prose_by_cell():
    cells = [
        {"cell_type": "code", "source": "x = 99", "metadata": {}, "outputs": [], "execution_count": None},
        {"cell_type": "markdown", "source": ["Wren scores ", "85.3 on GSM8K."], "metadata": {}},
    ]
    notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    assert places(read_draft(json.dumps(notebook).encode(), "a.ipynb")) == {CLAIM: 2}


@pytest.mark.parametrize(
    ("name", "cause"), [("a.docx", "Word file is damaged"), ("a.ipynb", "not a Jupyter"), ("a.pptx", "Save it as")]
)
def test_a_file_that_cannot_be_read_names_the_cause(name, cause):
    with pytest.raises(UnreadableError, match=cause):
        read_draft(b"Not what its name says.", name)


@pytest.mark.parametrize(
    ("cells", "read"),
    [("65,2;0,715", ["65.2", "0.715"]), ("4,096;32,768", ["4,096", "32,768"]), ("1,2;7.5", ["1,2", "7.5"])],
)
def test_a_decimal_comma_in_a_table_is_a_point(cells, read):
    assert read_bytes(f"Name;A;B\nMMLU;{cells}\n".encode(), "csv").tables[0].rows[0][1:] == read


def test_a_decimal_comma_in_prose_is_one_number():
    assert [q.value for q in find_quantities("It gets 80,3 of 4,096 in (0,1) with 1,2,4")] == [
        80.3,
        4096,
        0,
        1,
        1,
        2,
        4,
    ]
