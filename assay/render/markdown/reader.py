"""Markdown back to a report tree, after someone has edited it."""

import base64
import re
from collections import defaultdict
from html import unescape
from pathlib import Path
from urllib.parse import unquote

from assay.errors import UnreadableError
from assay.evidence.gates.draft import Edits, blocks
from assay.evidence.inline import printable
from assay.evidence.report import (
    Block,
    Bullets,
    Code,
    Formula,
    Grid,
    Notice,
    Paragraph,
    Picture,
    Quotation,
    Report,
    ReportSection,
    Style,
)
from assay.render import bibliography
from assay.render.markdown.lettered import upgraded
from assay.render.markdown.recall import Recall, key
from assay.render.markdown.syntax import Chunk, Inline, chunks, inlines, joined, read_inline, table_rows
from assay.render.markdown.writer import STAMP, Writer, stamp
from assay.render.pictures import picture_path, pictures_in
from assay.render.stamps import OPENINGS

CAPTION = re.compile(r"\*\*(?P<kind>Table|Summary|Figure|Listing|Equation) ?(?P<number>[^*]*?)\.\*\* ?")
LISTING_END = re.compile(r"(?: ?From line \d+\.)?(?: ?Source)?$")
ALERT = re.compile(r"\[!(?P<kind>[A-Z]+)\]\s*")
NOTE = "Note: "
TAG = re.compile(r"<!--.*?-->|<(script|style)\b.*?</\1>|</?[A-Za-z][^>]*>", re.DOTALL | re.IGNORECASE)
FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)


def from_markdown(markdown: str, earlier: Report) -> tuple[Report, Edits]:
    """`earlier` is the report that the Markdown was written from. What is unchanged comes back exactly as it was."""
    return _Reader(earlier, None).read(markdown)


def styled_from_markdown(markdown: str, earlier: Report, folder: Path) -> Report:
    """The same tree with its italics, links and images, which the checker has no use for. `folder` holds the images."""
    return _Reader(earlier, folder).read(markdown)[0]


def restamp(markdown: str, stamps: list[str]) -> str:
    """The text with these stamps in place of those it had, and nothing else touched but its line ends."""
    lines = re.split(r"\r\n?|\n", markdown)
    found = chunks("\n".join(lines))
    first = next((c.lines[0] for c in found if c.node.type == "heading" and c.node.tag != "h1"), len(lines))
    lines[first:first] = [line for text in stamps for line in [*stamp(text).split("\n"), ""]]
    for chunk in reversed(found):
        if chunk.lines[0] < first and chunk.source.startswith(tuple(f"{STAMP}\n> {start}" for start in OPENINGS)):
            start, end = chunk.lines
            del lines[start : end + (end < first and not lines[end].strip())]
    return "\n".join(lines)


class _Reader:
    def __init__(self, earlier: Report, folder: Path | None) -> None:
        self._earlier, self._folder, self._recall = earlier, folder, Recall(earlier, styled=folder is not None)
        self._writer = Writer(self._recall.citations)
        self._known: dict[str, list[tuple[list[str], Block]]] = defaultdict(list)
        for _, block in blocks(earlier):
            if sources := [chunk.source for chunk in chunks(self._writer.block(block))]:
                self._known[sources[0]].append((sources, block))
        self._waiting: list[Chunk] = []

    def read(self, markdown: str) -> tuple[Report, Edits]:
        report = self._earlier.model_copy(update={"title": "", "sections": [], "stamps": []})
        edits = Edits(earlier=self._earlier, bibliography=False)
        front: list[Block] = []
        text = FRONT_MATTER.sub("", restamp(markdown.lstrip("\ufeff"), []))
        self._waiting = chunks(upgraded(text, self._recall.citations))
        while self._waiting:
            if self._waiting[0].node.type != "heading":
                into = report.sections[-1].blocks if report.sections else front
                into += self._unchanged() or self._changed(into)
                continue
            node = self._waiting.pop(0).node
            title, depth = self._recall.shown(inlines(node)[0]), int(node.tag[1])
            if depth == 1 and not report.title:
                report.title = title
            elif title == bibliography.TITLE:
                edits.bibliography = True
                edits.references += self._changed_references()
            else:
                report.sections.append(ReportSection(title=title, level=max(depth - 1, 1)))
        self._place_front(report, front)
        report.styles = self._recall.styles
        return report, edits

    def _place_front(self, report: Report, front: list[Block]) -> None:
        """Under the title stand the subtitle and the byline. Anything more opens the first section."""
        report.subtitle = report.byline = ""
        for name in ("subtitle", "byline"):
            if getattr(self._earlier, name) and front and isinstance(first := front[0], Paragraph):
                text = " ".join(claim.text for claim in first.claims)
                text = self._recall.text(text) if text == printable(text) else text
                if name == "byline" or key(text) != key(self._earlier.byline):
                    setattr(report, name, text)
                    del front[0]
        if front:
            report.sections = report.sections or [ReportSection(title=report.title)]
            report.sections[0].blocks[:0] = front

    def _unchanged(self) -> list[Block]:
        candidates = self._known.get(self._waiting[0].source, [])
        for index, (sources, block) in enumerate(candidates):
            if [chunk.source for chunk in self._waiting[: len(sources)]] == sources:
                del self._waiting[: len(sources)]
                candidates.append(candidates.pop(index))  # blocks that look alike take turns
                return [block.model_copy(deep=True)]
        return []

    def _changed(self, before: list[Block]) -> list[Block]:
        """An image is a block of its own, after the paragraph, list or table in which it stood."""
        waiting = list(self._waiting)
        found = self._blocks(before)
        taken = waiting[: len(waiting) - len(self._waiting)]
        images = [image for chunk in taken for part in inlines(chunk.node) for image in part.images]
        return [*found, *(self._picture(*image) for image in images)]

    def _blocks(self, before: list[Block]) -> list[Block]:
        chunk = self._waiting.pop(0)
        match chunk.node.type:
            case "paragraph":
                return self._paragraph(inlines(chunk.node)[0], before)
            case "bullet_list" | "ordered_list":
                return [Bullets(items=[self._recall.claims(item) for item in inlines(chunk.node)])]
            case "blockquote":
                return self._quoted(inlines(chunk.node))
            case "table":
                return [self._recall.grid(table_rows(chunk.source), Inline())]
            case "fence" | "code_block" | "math_block":
                return [self._fenced(chunk, Inline())]
            case "html_block" if text := " ".join(unescape(TAG.sub(" ", chunk.source)).split()):
                return [Paragraph(claims=self._recall.claims(read_inline(text)))]
        return []

    def _paragraph(self, read: Inline, before: list[Block]) -> list[Block]:
        if (caption := CAPTION.match(read.text)) and self._waiting:
            following = self._waiting[0].node.type
            titled = read.cut(caption.end())
            if following == "table":
                return [self._recall.grid(table_rows(self._waiting.pop(0).source), titled)]
            if following == "fence" and caption["kind"] == "Listing":
                return [self._fenced(self._waiting.pop(0), titled)]
        if read.text.startswith(NOTE) and not read.markers and before and isinstance(before[-1], Grid):
            before[-1].notes.append(self._recall.shown(read.cut(len(NOTE))))
            return []
        return [Paragraph(claims=self._recall.claims(read))] if read.text else []

    def _picture(self, path: str, description: str) -> Block:
        for block in pictures_in(self._earlier):
            if picture_path(block) == path.removeprefix("./"):
                _, caption = self._caption_below("Figure" if block.equation is None else "Equation")
                evidence = self._evidence(caption, block.evidence)
                return block.model_copy(update={"caption": self._recall.shown(caption), "evidence": evidence})
        if path.lower().startswith(("http://", "https://")):  # an export is made offline, and its page loads nothing
            label = f"Image: {description}" if description else "Image"
            link = Inline(label, styles=[(0, len(label), Style(kind="link", address=path))])
            return Notice(text=self._recall.shown(link))
        _, caption = self._caption_below("Figure")
        return Picture(
            name="added",
            caption=self._recall.shown(caption) or description,
            png=_png(self._folder, path) if self._folder else "",
            evidence=self._evidence(caption, []),
        )

    def _quoted(self, parts: list[Inline]) -> list[Block]:
        whole = joined(parts)
        if alert := ALERT.match(whole.text):
            text = self._recall.shown(whole.cut(alert.end()))
            return [Notice(text=text, tone="warning" if alert["kind"] in ("WARNING", "CAUTION") else "note")]
        if cited := self._recall.quoted(whole.text, [label for part in parts for label in part.labels]):
            return [Quotation(text=self._recall.shown(whole), evidence=cited)]
        return [Paragraph(claims=self._recall.claims(part)) for part in parts]

    def _fenced(self, chunk: Chunk, caption: Inline) -> Block:
        text = chunk.node.content.rstrip()
        language = "math" if chunk.node.type == "math_block" else chunk.node.info.strip()
        if language == "math":
            number, below = self._caption_below("Equation")
            return Formula(latex=self._recall.text(text.strip()), number=number, evidence=self._evidence(below, []))
        listings = (block for _, block in blocks(self._earlier) if isinstance(block, Code))
        twin = next((code for code in listings if key(code.text) == key(text)), Code(text=text))
        code = twin.model_copy(update={"language": language, "annotations": {}, "beside": []})
        code.caption = self._recall.shown(caption.cut(0, len(LISTING_END.sub("", caption.text))))
        code.evidence = self._evidence(caption, twin.evidence)
        if self._waiting and re.match(r"\|\s*Line\s*\|\s*Note\s*\|", self._waiting[0].source):
            rows = table_rows(self._waiting.pop(0).source)[1:]
            code.annotations = {int(r[0].text): self._recall.shown(r[-1]) for r in rows if r[0].text.isdecimal()}
        return code

    def _caption_below(self, kind: str) -> tuple[str, Inline]:
        if self._waiting and self._waiting[0].node.type == "paragraph":
            read = inlines(self._waiting[0].node)[0]
            if (caption := CAPTION.match(read.text)) and caption["kind"] == kind:
                del self._waiting[0]
                return caption["number"], read.cut(caption.end())
        return "", Inline()

    def _evidence(self, caption: Inline, had: list[str]) -> list[str]:
        cited = self._recall.evidence(caption.labels, had)
        return had if set(cited) <= set(had) else cited

    def _changed_references(self) -> list[str]:
        """Takes the Bibliography, and gives its lines that code did not write."""
        ends = (n for n, chunk in enumerate(self._waiting) if chunk.node.type == "heading" and chunk.node.tag <= "h2")
        end = next(ends, len(self._waiting))
        taken, self._waiting = self._waiting[:end], self._waiting[end:]
        written = {key(line) for line in _lines(chunks("\n\n".join(self._writer.bibliography())))}
        return [line for line in _lines(taken) if key(line) not in written]


def _png(folder: Path, address: str) -> str:
    """In base64. Every kind of image becomes pixels, in which nothing can run."""
    from assay.documents.pictures import side_by_side

    is_embedded = address.startswith("data:")
    name = "an embedded image" if is_embedded else f"the image {folder / unquote(address)}"
    try:
        content = (
            base64.b64decode(address.partition(",")[2]) if is_embedded else (folder / unquote(address)).read_bytes()
        )
        return base64.b64encode(side_by_side([content])).decode()
    except (OSError, ValueError, UnreadableError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is not a picture that can be drawn"
        raise UnreadableError(f"Cannot read {name}: {cause}. Mend it, or take it out of the Markdown.") from None


def _lines(found: list[Chunk]) -> list[str]:
    rows = [
        row
        for chunk in found
        for row in (table_rows(chunk.source) if chunk.node.type == "table" else [[i] for i in inlines(chunk.node)])
    ]
    return [" ".join(" ".join([c.text, *(a for a in c.links if a not in c.text)]) for c in row).strip() for row in rows]
