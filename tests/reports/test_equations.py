import pymupdf
import pytest

from assay.documents.model import Document, Equation
from assay.evidence.dossier import Dossier, Holding
from assay.evidence.exhibits import exhibit
from assay.evidence.report import Code, Report, ReportSection
from assay.render.citations import with_evidence
from assay.render.html import to_html
from assay.render.markdown import to_markdown
from assay.render.markdown.reader import from_markdown
from assay.render.pictures import picture_files
from assay.reports.equations import with_transcripts
from assay.sources.source import Source
from assay.store.memo import put_blob

TEXT = "W ∈ R^d×V"


@pytest.fixture
def paper(store):
    file = pymupdf.open()
    file.new_page().insert_text((100, 100), "W in R")
    source = Source(url="file:paper.pdf", form="pdf", sha256=put_blob(store, file.tobytes()), tier=1)
    equation = Equation(id="e1", number="3", text=TEXT, page=1, box=(90, 85, 200, 110))
    return Holding(alias="paper", role="paper", source=source, document=Document(equations=[equation]))


@pytest.mark.parametrize(
    ("tex", "is_kept"),
    [
        (r"W \in \mathbb{R}^{d \times V}", True),
        (r"W \in \mathbb{R}^{d \times U}", False),
        (r"W \in \mathbb{R}^{d + V}", False),
        (r"W \in \mathbb{R}^{d \times V} + 1", False),
        (r"W \in \R{d \times V}", False),
    ],
)
def test_models_read_a_copy_only_if_it_has_the_pdfs_symbols(store, scripted, paper, tex, is_kept):
    gateway, _ = scripted(lambda _: {"equations": [{"id": "e1", "tex": tex}]}, fast_sees_images=True)
    (evidence,) = with_transcripts(gateway, store, paper).evidence()
    assert evidence.text == (f"${tex}$" if is_kept else TEXT)


def test_readers_get_the_crop_beside_the_code_and_a_pdfs_text_is_never_set_as_tex(store, paper):
    dossier = Dossier(holdings=[paper])
    code = Code(text="w = zeros(d, v)", beside=[exhibit(store, dossier, "paper.e1")])
    report = with_evidence(Report(title="T", sections=[ReportSection(title="S", blocks=[code])]), dossier)
    page, markdown = to_html(report), to_markdown(report)
    assert '<div class="beside"><div class="formula"><div class="drawing printed"><img' in page
    assert f"<pre>{TEXT}</pre>" in page
    assert "<svg" not in page
    (name,) = picture_files(report)
    assert f"![Equation 3]({name})" in markdown
    edited, _ = from_markdown(markdown.replace("zeros", "ones"), report)
    assert edited.sections[0].blocks[1:] == code.beside
