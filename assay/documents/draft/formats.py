"""Drafts that are not Markdown. Each reader loads its library only when it is used."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from assay.documents.builder import DocumentBuilder
from assay.documents.draft.markdown import read_markdown
from assay.documents.draft.model import DraftSentence, DraftText, Paragraph, cell_statements
from assay.documents.model import Document, Figure, Passage, Table
from assay.documents.sentences import split_sentences
from assay.documents.text import decode, squeeze
from assay.errors import UnreadableError

LARGEST_WORD_FILE = 256 * 2**20
"""Unpacked."""


def read_word(content: bytes) -> DraftText:
    import mammoth

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as zipped:
            if sum(entry.file_size for entry in zipped.infolist()) > LARGEST_WORD_FILE:
                raise UnreadableError(f"The Word file unpacks to over {LARGEST_WORD_FILE // 2**20} MB.")
        converted = mammoth.convert_to_html(io.BytesIO(content), convert_image=mammoth.images.img_element(_no_bytes))
    except UnreadableError:
        raise
    except Exception as error:  # mammoth passes on whatever its zip and XML readers raise
        raise UnreadableError(f"The Word file is damaged or protected ({error}). Save it again as .docx.") from None
    draft = _of_html(converted.value)
    if any("oMath" in message.message for message in converted.messages):
        draft.unread.append(DraftSentence("Word's equations were not read.", 1))
    return draft


def _no_bytes(_: object) -> dict[str, str]:
    return {"src": "picture.png"}


def read_html(content: bytes) -> DraftText:
    return _of_html(decode(content))


def _of_html(html: str) -> DraftText:
    """The whole page. A source's reader would keep only what it takes for the article."""
    from assay.documents.flow import Flow
    from assay.documents.markup import parse_html

    builder = DocumentBuilder()
    Flow(builder).walk(parse_html(html))
    for part in builder.document.parts():
        part.line = part.order
    return _of_document(builder.document)


def read_notebook(content: bytes) -> DraftText:
    import nbformat

    try:
        cells = nbformat.convert(nbformat.reader.reads(decode(content)), 4).cells  # its schema is not our concern
        texts = [cell.source if cell.cell_type != "code" else "" for cell in cells]
    except (ValueError, AttributeError, TypeError, nbformat.ValidationError) as error:
        raise UnreadableError(f"The file is not a Jupyter notebook: {str(error)[:200]}") from None
    draft = DraftText()
    for number, text in enumerate(texts, 1):
        cell = read_markdown(text)
        draft.paragraphs += [[replace(sentence, line=number) for sentence in row] for row in cell.paragraphs]
        draft.unread += [replace(gap, line=number) for gap in cell.unread]
        draft.pictures += cell.pictures
    return draft


def read_latex_draft(content: bytes) -> DraftText:
    from assay.documents.latex import read_latex

    return _of_document(read_latex(content, may_be_fragment=True))


def read_pdf_draft(content: bytes) -> DraftText:
    """A paper's reader sets aside titles and running heads, where a slide makes its claims, so those are swept up."""
    from assay.documents.pdf import read_pdf
    from assay.documents.pdf.engine import opened

    document = read_pdf(content)
    draft = _of_document(document.model_copy(update={"sections": [], "title": ""}))
    prose = [sentence.text for paragraph in draft.paragraphs for sentence in paragraph]
    read = _letters(" ".join([*prose, *(r.text for r in document.references), *(e.text for e in document.equations)]))
    floats: list[Table | Figure] = [*document.tables, *document.figures]
    read += _letters(" ".join(part.label + part.caption for part in floats))
    in_tables: dict[int | None, set[str]] = defaultdict(set)
    for table in document.tables:
        in_tables[table.page] |= {
            _letters(word) for row in table.header + table.rows for c in row for word in c.split()
        }
    with opened(content) as pdf:
        blocks = [(page.number + 1, block[4]) for page in pdf.pages() for block in page.get_text("blocks")]
    for page, block in blocks:
        lines = [line for line in block.splitlines() if _letters(line) not in read]
        lines = [line for line in lines if not set(map(_letters, line.split())) <= in_tables[page]]
        if len((text := squeeze(" ".join(lines))).split()) > 1 and any(map(str.isalpha, text)):
            draft.paragraphs.append([DraftSentence(sentence, page) for sentence in split_sentences(text)])
            read += _letters(text)
    draft.paragraphs.sort(key=lambda paragraph: paragraph[0].line)
    return draft


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _of_document(document: Document) -> DraftText:
    return DraftText(
        paragraphs=[paragraph for paragraph in _paragraphs(document) if paragraph],
        unread=[DraftSentence(warning, 1) for warning in document.warnings],
        pictures=len(document.figures),
    )


def _paragraphs(document: Document) -> Iterator[Paragraph]:
    parts = document.parts()
    main = parts[0].file if parts else None
    waiting = {section.id: section for section in document.sections}
    if document.title:
        yield [DraftSentence(document.title, 1, is_heading=True)]
    for part in parts:
        line, file = part.page or part.line or 1, part.file if part.file and part.file != main else ""
        for section in document.trail(part.section):
            if waiting.pop(section.id, None):
                yield [DraftSentence(section.title, line, is_heading=True, file=file)]
        if isinstance(part, Passage):
            texts = [part.text] if part.kind != "code" else []
        else:
            texts = [part.caption] if isinstance(part, Table | Figure) else []
        for text in [*texts, *(part.notes if isinstance(part, Table) else ())]:
            yield [DraftSentence(sentence, line, file=file) for sentence in split_sentences(text)]
        if isinstance(part, Table):
            yield from cell_statements(part, line, file)
    yield from ([DraftSentence(section.title, 1, is_heading=True)] for section in waiting.values())
