"""What a font is like, and what its glyphs are as plain Unicode."""

import re
import unicodedata
from functools import lru_cache

from assay.documents.pdf.page import Style

ITALIC_FLAG, MONO_FLAG, BOLD_FLAG = 2, 8, 16
BOLD_FONT = re.compile(r"bold|black|heavy|demi|-medi(?!um)|^(CM|SF)(SS)?BX|^CMB\d", re.I)
ITALIC_FONT = re.compile(r"ital|obli|^(CM|SF)(BX)?TI", re.I)
MONO_FONT = re.compile(r"mono(?!type)|courier|consol|menlo|NimbusMon|^(CM|SF)TT|^t1?xtt", re.I)
MATH_FONT = re.compile(r"math|^CM(MI|SY|EX|BSY)|^MS[AB]M|^r?(n?[tp]x|zp?l)b?(mi|sy|ex)|^eu[fs]m|^rsfs|^Symbol", re.I)
EXTENSION_FONT = re.compile(r"^(CMEX|n?[tp]xexs?$|LMMathExtension)", re.I)
FONT_VARIANT = re.compile(r"[-,].*|\d+$")

# TeX's font of large brackets and operators names no Unicode for them. This is its layout, by code; `~` is a part
# of a larger shape.
EXTENSION_LAYOUT = (
    "()[]⌊⌋⌈⌉{}⟨⟩|‖/\\()()[]⌊⌋⌈⌉{}⟨⟩/\\()[]⌊⌋⌈⌉{}⟨⟩/\\/\\()[]~~~~{}~~~~~~~~~~⟨⟩⊔⊔∮∮⊙⊙⊕⊕⊗⊗"
    "∑∏∫⋃⋂⊎⋀⋁∑∏∫⋃⋂⊎⋀⋁∐∐~~~~~~[]⌊⌋⌈⌉{}√√√√√~~~~~~~~~~~"
)
EXTENSION_GLYPHS = {code: "\ufffd" if glyph == "~" else glyph for code, glyph in enumerate(EXTENSION_LAYOUT)} | {
    0xCD: "∑",  # the small operators of the newtx fonts
    0xCE: "∏",
    0xF8EB: "(",
    0xF8F6: ")",
    0xF8EE: "[",
    0xF8F9: "]",
    0xF8F1: "{",
    0xF8FC: "}",
}

# TeX's bitmap fonts name no Unicode either. Their letters are ASCII, and these are the rest.
TEX_TEXT_GLYPHS = dict(zip((16, 17, 21, 22, 27, 28, 29, 30, 31), "“”–—ﬀﬁﬂﬃﬄ", strict=True))

UNPRINTABLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u200b-\u200f\u202a-\u202e\u2060\ud800-\uf8ff\ufe00-\ufe0f\ufeff\ufffd-\uffff]"
)
COMPATIBILITY_FORM = re.compile("[\ufb00-\ufb06\u210e\u2f00-\u2fdf\U0001d400-\U0001d7ff]")
SUPERSCRIPT_DIGITS = re.compile("[⁻⁺]?[⁰¹²³⁴-⁹]+")
ACCENTS = {"´": "\u0301", "¨": "\u0308", "ˆ": "\u0302", "˜": "\u0303", "ˇ": "\u030c", "˘": "\u0306", "¸": "\u0327"}
LOOSE_ACCENT = re.compile(f"([{''.join(ACCENTS)}])([A-Za-zı])")
LOOKALIKES = str.maketrans({"\u00ad": "-", "\u2010": "-", "\u2011": "-", "∗": "*", "\uf0b7": "•", "\uf0a7": "•"})


def clean(text: str) -> str:
    if text.isascii() and text.isprintable():
        return text
    text = UNPRINTABLE.sub("", text.translate(LOOKALIKES))
    text = COMPATIBILITY_FORM.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    text = SUPERSCRIPT_DIGITS.sub(lambda found: "^" + unicodedata.normalize("NFKC", found[0]).replace("−", "-"), text)
    text = LOOSE_ACCENT.sub(lambda found: found[2].replace("ı", "i") + ACCENTS[found[1]], text)
    return unicodedata.normalize("NFC", text)


@lru_cache(maxsize=1024)
def style_of(font: str, size: float, flags: int) -> Style:
    tall = bool(EXTENSION_FONT.search(font))
    return Style(
        family=FONT_VARIANT.sub("", font),
        size=size,
        bold=bool(flags & BOLD_FLAG or BOLD_FONT.search(font)),
        italic=bool(flags & ITALIC_FLAG or ITALIC_FONT.search(font)),
        mono=bool(flags & MONO_FLAG or MONO_FONT.search(font)),
        math=tall or bool(MATH_FONT.search(font)),
        tall=tall,
    )
