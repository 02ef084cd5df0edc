"""Glyphs to words and lines, with exponents and subscripts kept."""

import re
import unicodedata
from functools import lru_cache
from typing import Any

from assay.documents.pdf.page import Box, Line, Style, Word

ITALIC_FLAG, MONO_FLAG, BOLD_FLAG = 2, 8, 16
BOLD_FONT = re.compile(r"bold|black|heavy|demi|-medi(?!um)|^(CM|SF)(SS)?BX|^CMB\d", re.I)
ITALIC_FONT = re.compile(r"ital|obli|^(CM|SF)(BX)?TI", re.I)
MONO_FONT = re.compile(r"mono|courier|consol|menlo|NimbusMon|^(CM|SF)TT|^t1?xtt", re.I)
MATH_FONT = re.compile(r"math|^CM(MI|SY|EX|BSY)|^MS[AB]M|^r?(n?[tp]x|zp?l)b?(mi|sy|ex)|^eu[fs]m|^rsfs|^Symbol", re.I)
FONT_VARIANT = re.compile(r"[-,].*|\d+$")

UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u200b-\u200f\u202a-\u202e\u2060\ud800-\uf8ff\ufeff\ufffd-\uffff]")
COMPATIBILITY_FORM = re.compile("[\ufb00-\ufb06\u210e\u2f00-\u2fdf\U0001d400-\U0001d7ff]")
SUPERSCRIPT_DIGITS = re.compile("[⁻⁺]?[⁰¹²³⁴-⁹]+")
ACCENTS = {"´": "\u0301", "¨": "\u0308", "ˆ": "\u0302", "˜": "\u0303", "ˇ": "\u030c", "˘": "\u0306", "¸": "\u0327"}
LOOSE_ACCENT = re.compile(f"([{''.join(ACCENTS)}])([A-Za-zı])")
LOOKALIKES = str.maketrans({"\u00ad": "-", "\u2010": "-", "\u2011": "-", "∗": "*", "\uf0b7": "•", "\uf0a7": "•"})
NEEDS_NO_CARET = re.compile(r"[*†‡§¶⋆★♠♣♢♡′'’®™±(]|(st|nd|rd|th)$")

SCRIPT_SIZE = 0.9
RAISED, LOWERED = 0.15, 0.08
WORD_GAP = 0.16
SAME_LINE = 0.55


def read_words(lines: list[dict[str, Any]]) -> list[Word]:
    """From the lines of PyMuPDF's `rawdict`, in the order they were drawn."""
    words: list[Word] = []
    script = ""
    spaced = True
    for line in lines:
        if line["dir"][0] < 0.99:
            words += _sideways(line)
            continue
        for span in line["spans"]:
            style = _style(span["font"], round(span["size"], 1), span["flags"])
            for piece in _pieces(span["chars"], style):
                if piece is None:
                    spaced = True
                    continue
                if words and _touches(words[-1], piece, spaced):
                    script = _extend(words[-1], piece, script)
                else:
                    words.append(piece)
                    script = ""
                spaced = False
    for index, word in enumerate(words):
        word.text, word.index = clean(word.text), index
    return [word for word in words if word.text and word.style.size > 0]


def gather_lines(words: list[Word], page: int) -> list[Line]:
    runs: list[list[Word]] = []
    lead = None
    for word in words:
        if lead and _same_line(lead, runs[-1][-1], word):
            runs[-1].append(word)
            if word.style.size > lead.style.size or (lead.style.math and not word.style.math):
                lead = word
        else:
            runs.append([word])
            lead = word
    return [Line(run, page) for run in runs]


def clean(text: str) -> str:
    if text.isascii() and text.isprintable():
        return text
    text = UNPRINTABLE.sub("", text.translate(LOOKALIKES))
    text = COMPATIBILITY_FORM.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    text = SUPERSCRIPT_DIGITS.sub(lambda found: "^" + unicodedata.normalize("NFKC", found[0]).replace("−", "-"), text)
    text = LOOSE_ACCENT.sub(lambda found: found[2].replace("ı", "i") + ACCENTS[found[1]], text)
    return unicodedata.normalize("NFC", text)


@lru_cache(maxsize=1024)
def _style(font: str, size: float, flags: int) -> Style:
    return Style(
        family=FONT_VARIANT.sub("", font),
        size=size,
        bold=bool(flags & BOLD_FLAG or BOLD_FONT.search(font)),
        italic=bool(flags & ITALIC_FLAG or ITALIC_FONT.search(font)),
        mono=bool(flags & MONO_FLAG or MONO_FONT.search(font)),
        math=bool(MATH_FONT.search(font)),
    )


def _pieces(chars: list[dict[str, Any]], style: Style) -> list[Word | None]:
    """Runs of glyphs, with None for each space. Heights come from the size, since fonts misstate their own."""
    pieces: list[Word | None] = []
    text = "".join([char["c"] for char in chars])
    for run in re.finditer(r"\S+|(\s+)", text):
        if run[1]:
            pieces.append(None)
            continue
        first, last = chars[run.start()], chars[min(run.end(), len(chars)) - 1]
        baseline = first["origin"][1]
        box = Box(first["bbox"][0], baseline - 0.75 * style.size, last["bbox"][2], baseline + 0.2 * style.size)
        pieces.append(Word(run[0], box, baseline, style))
    return pieces


def _sideways(line: dict[str, Any]) -> list[Word]:
    text = "".join(char["c"] for span in line["spans"] for char in span["chars"]).strip()
    if not text:
        return []
    span, box = line["spans"][0], Box(*line["bbox"])
    style = _style(span["font"], round(span["size"], 1), span["flags"])
    return [Word(text, box, box.y + 0.3 * style.size, style, upright=False)]


def _touches(word: Word, piece: Word, spaced: bool) -> bool:
    size = max(word.style.size, piece.style.size)
    drop = piece.baseline - word.baseline
    gap = piece.box.x0 - word.box.x1
    if not word.upright or abs(drop) > SAME_LINE * size or piece.box.x0 < word.box.x0 - 1:
        return False
    if piece.style.size < SCRIPT_SIZE * word.style.size and abs(drop) > LOWERED * size:
        return gap < 1.3 * WORD_GAP * size
    return not spaced and -size < gap < WORD_GAP * size


def _extend(word: Word, piece: Word, script: str) -> str:
    """Adds the piece to the word. `script` is `^` or `_` while the word ends in one, and the new state is returned."""
    drop = piece.baseline - word.baseline
    kind = ""
    if piece.style.size < SCRIPT_SIZE * word.style.size:
        kind = "^" if drop < -RAISED * word.style.size else "_" if drop > LOWERED * word.style.size else ""
    elif word.style.size < SCRIPT_SIZE * piece.style.size and drop > RAISED * piece.style.size:
        word.text = word.text if NEEDS_NO_CARET.match(clean(word.text)) else f"^{word.text} "
        word.baseline, word.style = piece.baseline, piece.style
    elif len(piece.text) > len(word.text) and piece.style.size >= word.style.size:
        word.style = piece.style
    text = piece.text.replace("−", "-") if kind else piece.text
    if kind and kind != script and not NEEDS_NO_CARET.match(clean(text)):
        text = kind + text
    elif script and not kind and text[0].isalnum():
        text = " " + text
    word.text += text
    word.box = Box(word.box.x0, min(word.box.y0, piece.box.y0), max(word.box.x1, piece.box.x1), word.box.y1)
    return kind


def _same_line(lead: Word, last: Word, word: Word) -> bool:
    size = max(lead.style.size, word.style.size)
    # A large operator hangs from its origin, and a fraction's lower half steps back under the upper.
    reach = 0.9 if word.style.math or lead.style.math else SAME_LINE
    back = 4 if word.style.size < SCRIPT_SIZE * lead.style.size else 1
    return abs(word.baseline - lead.baseline) <= reach * size and word.box.x0 > last.box.x1 - back * size
