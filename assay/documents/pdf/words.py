"""Glyphs to words and lines, with exponents and subscripts kept."""

import re
from itertools import pairwise
from typing import Any

from assay.documents.pdf.fractions import join_fractions
from assay.documents.pdf.glyphs import EXTENSION_GLYPHS, TEX_TEXT_GLYPHS, clean, style_of
from assay.documents.pdf.page import Box, Line, Style, Word, union

RUN = re.compile(r"\S+|(\s+)")
NEEDS_NO_CARET = re.compile(r"[*†‡§¶⋆★♠♣♢♡′'’®™±(]|(st|nd|rd|th)$")
ENDS_IN_DECIMAL = re.compile(r"\d\.\d+%?$")
NOTE_NUMBER = re.compile(r"\d{1,2}")

# All in ems.
SCRIPT_SIZE = 0.9
RAISED, LOWERED = 0.15, 0.08
WORD_GAP = 0.16
SAME_LINE = 0.55


def read_words(lines: list[dict[str, Any]], shapes: list[Box]) -> list[Word]:
    """From the lines of PyMuPDF's `rawdict`, in the order they were drawn."""
    underscores = _short_strokes(shapes)
    words: list[Word] = []
    script, spaced = "", True
    for line in lines:
        if line["dir"][0] < 0.99:
            words += _sideways(line)
            continue
        for piece in (piece for span in line["spans"] for piece in _pieces(span)):
            if piece is None:
                spaced = True
                continue
            if words and _is_underscored(words[-1], piece, underscores):
                words[-1].text += "_" + piece.text
                words[-1].box = union([words[-1].box, piece.box])
            elif words and _touches(words[-1], piece, spaced):
                script = _extend(words[-1], piece, script)
            else:
                words.append(piece)
                script = ""
            spaced = False
    for index, word in enumerate(words):
        word.text, word.index = clean(word.text).strip(), index
    return join_fractions([word for word in words if word.text and word.style.size > 0], shapes)


def gather_lines(words: list[Word], page: int) -> list[Line]:
    runs: list[list[Word]] = []
    lead = None
    for word in words:
        if lead and _same_line(lead, runs[-1][-1], word):
            runs[-1].append(word)
            if not word.style.tall and (word.style.size > lead.style.size or lead.style.math > word.style.math):
                lead = word
        else:
            runs.append([word])
            lead = word
    for run in runs:
        _mark_note_numbers(run)
        _lower_small_capitals(run)
    return [Line(run, page) for run in runs]


def _pieces(span: dict[str, Any]) -> list[Word | None]:
    """Runs of glyphs, with None for each space. Heights come from the size, since fonts misstate their own."""
    style, chars = _style(span), span["chars"]
    if style.tall:
        return [_tall_glyph(char, style) for char in chars if not char.get("synthetic")]
    pieces: list[Word | None] = []
    text = "".join([char["c"] for char in chars])
    for run in RUN.finditer(text if style.math or text.isprintable() else text.translate(TEX_TEXT_GLYPHS)):
        if run[1]:
            pieces.append(None)
            continue
        first, last = chars[run.start()], chars[min(run.end(), len(chars)) - 1]
        baseline = first["origin"][1]
        if style.math and run[0] == "√" and style.family.startswith("CMSY"):  # it hangs from its origin
            baseline += 0.8 * style.size
        box = Box(first["bbox"][0], baseline - 0.75 * style.size, last["bbox"][2], baseline + 0.2 * style.size)
        pieces.append(Word(run[0], box, baseline, style))
    return pieces


def _tall_glyph(char: dict[str, Any], style: Style) -> Word:
    """It hangs from its origin, by a depth that the file does not give."""
    top = char["origin"][1]
    box = Box(char["bbox"][0], top, char["bbox"][2], top + 1.2 * style.size)
    return Word(char["c"].translate(EXTENSION_GLYPHS), box, top + 0.9 * style.size, style)


def _style(span: dict[str, Any]) -> Style:
    return style_of(span["font"], round(span["size"], 1), span["flags"])


def _sideways(line: dict[str, Any]) -> list[Word]:
    text = "".join(char["c"] for span in line["spans"] for char in span["chars"]).strip()
    if not text:
        return []
    style, box = _style(line["spans"][0]), Box(*line["bbox"])
    return [Word(text, box, box.y + 0.3 * style.size, style, upright=False)]


def _short_strokes(shapes: list[Box]) -> dict[int, list[Box]]:
    """By their height on the page. TeX draws an underscore as a rule."""
    strokes: dict[int, list[Box]] = {}
    for shape in shapes:
        if shape.height < 1.2 < shape.width < 8:
            for y in range(round(shape.y) - 1, round(shape.y) + 2):
                strokes.setdefault(y, []).append(shape)
    return strokes


def _is_underscored(word: Word, piece: Word, strokes: dict[int, list[Box]]) -> bool:
    near = strokes.get(round(piece.baseline), ())
    if not near or abs(word.baseline - piece.baseline) > 0.5 or not word.upright:
        return False
    gap = piece.box.x0 - word.box.x1
    return any(word.box.x1 < stroke.x < piece.box.x0 and 0.6 * gap < stroke.width < gap + 1.5 for stroke in near)


def _touches(word: Word, piece: Word, spaced: bool) -> bool:
    size = max(word.style.size, piece.style.size)
    drop = piece.baseline - word.baseline
    gap = piece.box.x0 - word.box.x1
    if not word.upright or abs(drop) > SAME_LINE * size or piece.box.x0 < word.box.x0 - 1:
        return False
    if word.style.tall or piece.style.tall:
        return False
    if piece.style.size < SCRIPT_SIZE * word.style.size and abs(drop) > LOWERED * size:
        return gap < 1.3 * WORD_GAP * size
    return not spaced and -size < gap < WORD_GAP * size


def _extend(word: Word, piece: Word, script: str) -> str:
    """Adds the piece to the word. `script` is `^` or `_` while the word ends in one, and the new state is returned."""
    drop = piece.baseline - word.baseline
    kind, text = "", piece.text
    if piece.style.size < SCRIPT_SIZE * word.style.size:
        kind = "^" if drop < -RAISED * word.style.size else "_" if drop > LOWERED * word.style.size else ""
        if ENDS_IN_DECIMAL.search(word.text) and text[0] in "+-−↑↓":  # a score, and its change in small type
            kind, text = "", " " + text
        elif not kind and text.isupper() and piece.style.family == word.style.family and _takes_small_capitals(word):
            text, word.small_capitals = text.lower(), True
    elif word.style.size < SCRIPT_SIZE * piece.style.size and drop > RAISED * piece.style.size:
        word.text = word.text if NEEDS_NO_CARET.match(clean(word.text)) else f"^{word.text} "
        word.baseline, word.style = piece.baseline, piece.style
    elif len(text) > len(word.text) and piece.style.size >= word.style.size:
        word.style = piece.style
    if kind:
        text = text.replace("−", "-")
        text = text if kind == script or NEEDS_NO_CARET.match(clean(text)) else kind + text
    elif script and text[0].isalnum():
        text = " " + text
    word.text += text
    word.box = union([word.box, piece.box])
    return kind


def _takes_small_capitals(word: Word) -> bool:
    """After a capital, or after an apostrophe, which is set at full size even among small capitals."""
    return word.text[-1].isupper() or (word.text[-1] in "'’" and (word.small_capitals or word.text.isupper()))


def _same_line(lead: Word, last: Word, word: Word) -> bool:
    size = max(lead.style.size, word.style.size)
    small = word.style.size < SCRIPT_SIZE * lead.style.size
    # In a formula, limits stand above and below, and a fraction's lower half steps back under the upper.
    reach = 0.9 if word.style.math or lead.style.math or (small and last.style.math) else SAME_LINE
    return abs(word.baseline - lead.baseline) <= reach * size and word.box.x0 > last.box.x1 - (4 if small else 1) * size


def _mark_note_numbers(run: list[Word]) -> None:
    """A raised number that a space parts from its word."""
    if len(run) < 2 or not any(NOTE_NUMBER.fullmatch(word.text) for word in run):
        return
    main = max(run, key=lambda word: word.style.size)
    for word, following in pairwise([*run, None]):
        if word and NOTE_NUMBER.fullmatch(word.text) and word.style.size < SCRIPT_SIZE * main.style.size:
            is_numerator = following is not None and following.box.x0 < word.box.x1 - 1
            if main.baseline - word.baseline > RAISED * main.style.size and not is_numerator:
                word.text = "^" + word.text


def _lower_small_capitals(run: list[Word]) -> None:
    """Whole words in small capitals, which only a capitalised neighbour gives away."""
    for model in (word for word in run if word.small_capitals):
        for word in run:
            alike = word.style.family == model.style.family and abs(word.baseline - model.baseline) < 0.5
            if alike and word.text.isupper() and word.style.size < SCRIPT_SIZE * model.style.size:
                word.text, word.style, word.small_capitals = word.text.lower(), model.style, True
        return
