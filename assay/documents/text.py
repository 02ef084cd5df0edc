"""Bytes to text, however the file was saved."""

import codecs
import re
import unicodedata

from assay.errors import UnreadableError

# UTF-32's marks come first because they begin with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SIGNATURES = {
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a zip archive or an office document",
    b"\x1f\x8b": "a gzip archive",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"{\\rtf": "a rich text (RTF) file",
}
# Each East Asian encoding, with its language's commonest characters. The encodings accept one another's
# bytes, and a wrong one yields rare characters.
_EAST_ASIAN = {
    "gb18030": re.compile("[的一是在不了有和中大为上个我以要他时来用们到于对成可能下过模型数据本文，。]"),
    "big5": re.compile("[的一是在不了有和中大為上個我以要他時來用們到於對成可能下過模型數據本文，。]"),
    "cp932": re.compile("[ぁ-ヿ。、]"),
    "cp949": re.compile("[이다는의에을를은가한하고로지서기모델]"),
}
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_CONTROL = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f]")
_LINE_END = re.compile("\r+\n|\r")
_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff\U000e0000-\U000e007f]")  # the last spell ASCII for a model alone
_NON_ASCII_RUN = re.compile(rb"[\x80-\xff]{4}")


def decode(content: bytes) -> str:
    """The text, with `\\n` line ends and no byte order mark."""
    for signature, what in _SIGNATURES.items():
        if content.startswith(signature):
            raise UnreadableError(f"The file is {what}, not text. Save it as UTF-8 text.")
    text = _COLOUR_CODE.sub("", _decoded(content).rstrip("\x00\x1a"))
    if len(_CONTROL.findall(text)) > max(4, len(text) // 50):
        raise UnreadableError("The file holds binary data, not text. Save it as UTF-8 text.")
    return unicodedata.normalize("NFC", _LINE_END.sub("\n", _CONTROL.sub("", text)).replace("\ufeff", ""))


def squeeze(text: str) -> str:
    """One line with single spaces and no invisible characters."""
    return " ".join(_INVISIBLE.sub("", text).split())


def _decoded(content: bytes) -> str:
    if wide := _wide_encoding(content):
        try:
            return content.decode(wide)
        except UnicodeDecodeError:
            raise UnreadableError(f"The file is damaged {wide.upper()} text. Save it as UTF-8 text.") from None
    text = content.decode("utf-8", "replace")
    damaged = text.count("\ufffd") - content.count("\ufffd".encode())
    sound = len(text) - len(text.encode("ascii", "ignore")) - damaged
    if sound >= 2 * damaged:  # UTF-8, at worst with a few bytes pasted in from elsewhere
        return text
    return _legacy(content)


def _wide_encoding(content: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return encoding
    sample = content[:4096]
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) > len(sample) / 8 and min(even, odd) < max(even, odd) / 8:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _legacy(content: bytes) -> str:
    readings = []
    for encoding, common in _EAST_ASIAN.items():
        try:
            text = content.decode(encoding)
        except UnicodeDecodeError:
            continue
        foreign = len(text) - len(text.encode("ascii", "ignore"))
        readings.append((len(common.findall(text)) / max(foreign, 1), text))
    share, text = max(readings, key=lambda reading: reading[0], default=(0.0, ""))
    if share >= 0.08:
        return text
    if not _NON_ASCII_RUN.search(content):  # accents and curly quotes come singly
        return content.decode("cp1252", "replace")

    from charset_normalizer import from_bytes

    if (best := from_bytes(content).best()) is None:
        raise UnreadableError("The file's encoding cannot be told. Save it as UTF-8 text.")
    return str(best)
