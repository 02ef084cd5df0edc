"""Web pages: the article, without the site around it."""

from lxml.html import tostring

from assay.documents.builder import DocumentBuilder
from assay.documents.cards import read_card
from assay.documents.flow import Flow
from assay.documents.markup import parse_html, text_of
from assay.documents.model import Document
from assay.documents.text import decode
from assay.errors import UnreadableError

_FURNITURE = ".//nav | .//footer | .//form | .//aside | .//*[@role='navigation']"


def read_page(content: bytes) -> Document:
    page = parse_html(decode(content))
    title = page.find(".//title")
    articles = page.findall(".//article")
    if len(articles) == 1 and len(text_of(articles[0])) > 500:
        # The page says where its article is, and reading that directly keeps its tables' spans.
        for furniture in articles[0].xpath(_FURNITURE):
            furniture.drop_tree()
        builder = DocumentBuilder()
        Flow(builder).walk(articles[0])
        document = builder.document
    else:
        document = _extracted(tostring(page, encoding="unicode"))
    if not document.passages and not document.tables:
        raise UnreadableError("The page has no text to read. It may need JavaScript or a login.")
    heading = next((section.title for section in document.sections if section.level == 1), "")
    document.title = heading or ("" if title is None else " ".join(title.text_content().split()))
    return document


def _extracted(html: str) -> Document:
    import trafilatura

    markdown = trafilatura.extract(html, output_format="markdown", include_links=True, include_comments=False)
    document = read_card((markdown or "").encode())
    for part in document.parts():
        part.line = None  # a line of the extract is no place in the page
    return document
