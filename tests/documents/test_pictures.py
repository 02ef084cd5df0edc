import pymupdf
import pytest

from assay.documents.papers import load_paper
from assay.documents.pictures import picture_of
from tests.support.reports import report_html

ID = "2506.90010"


def picture(web, fetcher, address):
    caption = '<figcaption class="ltx_caption">Figure 1: The layers.</figcaption>'
    figure = f'<figure class="ltx_figure"><img src="{address}">{caption}</figure></article>'
    web.add_paper(ID, "Tern", html=report_html().replace("</article>", figure))
    source, document = load_paper(fetcher, ID)
    return picture_of(fetcher.store, source, document.figures[0], fetcher)


@pytest.mark.parametrize("address", ["x1.png", f"{ID}v1/x1.png", f"/html/{ID}v1/x1.png"])
def test_a_figure_of_arxivs_html_is_fetched_from_the_pages_folder(web, fetcher, address):
    png = pymupdf.open().new_page(width=20, height=20).get_pixmap().tobytes("png")
    web.serve(f"export.arxiv.org/html/{ID}v1/x1.png", png)
    assert picture(web, fetcher, address).startswith(b"\x89PNG")


@pytest.mark.parametrize("address", ["{}/inside.png", "http://[inside"])
def test_a_figure_at_a_private_or_broken_address_is_left_out(web, fetcher, address):
    assert picture(web, fetcher, address.format(web.url)) is None
    assert web.asked("inside") == []
