"""Figures in text: their values, units, precision and hedges, and when two of them say the same."""

import re
from dataclasses import dataclass, replace
from typing import Literal

Hedge = Literal["", "about", "over", "under"]
Unit = Literal["", "percent", "points", "times", "money", "bytes", "seconds"]

SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {word: value for value, word in enumerate(SMALL.split())}
NUMBER_WORDS |= {word: 20 + 10 * index for index, word in enumerate(TENS.split())}
PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
PARTS |= {"seventh": 7, "ninth": 9, "twelfth": 12, "sixteenth": 16, "twentieth": 20}
MULTIPLES = {"twice": 2, "doubl": 2, "tripl": 3, "quadrupl": 4, "halv": 0.5}
SCALES = {"k": 1e3, "m": 1e6, "b": 1e9, "bn": 1e9, "t": 1e12, "dozen": 12, "hundred": 100, "thousand": 1e3}
SCALES |= {"million": 1e6, "billion": 1e9, "trillion": 1e12}
SCALES |= {
    "千": 1e3,
    "万": 1e4,
    "百万": 1e6,
    "千万": 1e7,
    "亿": 1e8,
    "十亿": 1e9,
    "百亿": 1e10,
    "千亿": 1e11,
    "万亿": 1e12,
}
SECONDS = {"ms": 1e-3, "millisecond": 1e-3, "sec": 1, "second": 1, "min": 60, "minute": 60, "hour": 3600, "hr": 3600}
SECONDS |= {"day": 86400, "week": 604800, "month": 2629800, "year": 31557600}
SECONDS |= {"毫秒": 1e-3, "秒": 1, "分钟": 60, "小时": 3600, "天": 86400}
SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺−–", "0123456789-+--")

_WORDS = "|".join(sorted(NUMBER_WORDS, key=len, reverse=True))
_POWER = r"(?:\s?(?:\^|\*\*)\s?[{(]?\s?[-+−–]?\s?\d{1,3}(?:\s?[})])?|[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,3})"
# A comma before one or two digits cannot part thousands. In brackets or in a run, it parts a list.
_DECIMAL_COMMA = r"(?<![\[({,])\d{1,3},\d{1,2}(?![\d\])}]|[,.]\d)"
_DIGITS = (
    _DECIMAL_COMMA
    + r"|(?:\d{1,3}(?:(?:,|\{,\}|\\,|[\u202f\u2009])\d{3}){1,6}(?!\d)|\d{1,18}(?!\d))(?:\.\d{1,18})?|\.\d{1,18}"
)
FIGURE = re.compile(
    rf"""(?<![A-Za-z0-9_βε])(?<![A-Za-z0-9]\.)(?:
      (?P<above>[1-9])/(?P<below>\d{{1,3}})(?:th)?(?=\s(?:of|the|as)\b)
      | (?P<digits>{_DIGITS})
        (?: [eE](?P<e>[-+−]?\d{{1,2}})(?!\d)
          | \s?\$?\s?(?:[×x*·]|\\times|\\cdot)\s?\$?\s?10(?P<ten>{_POWER}|[−-]\d{{1,2}})
          | (?P<power>{_POWER}) )?
      | (?i:(?P<over>a|an|{_WORDS})[- ](?P<part>{"|".join(PARTS)})s?\b
              (?=\s(?:of|the|as|that|its|more|less)\b|\s?[,.;)]))
      | (?i:(?P<word>(?:{TENS.replace(" ", "|")})[- ](?:{_WORDS})|{_WORDS}|half\ a(?=\ \w+illion)
              |(?:a|each|per)(?=\ (?:dozen|hundred|thousand|\w+illion)\b))(?:\b|(?=fold)))
      | (?i:(?P<multiple>twice|(?:doubl|tripl|quadrupl|halv)(?:es?|ed|ing)|half)\b(?!-))
    )""",
    re.VERBOSE,
)
SCALE = re.compile(
    r"\$?(?:(bn|[KkMBT])|\s([KMBT])(?![-/])|[-\s]?((?i:dozen|hundred|thousand|[mb]illion|trillion)))(?![A-Za-z0-9])"
    r"|\s?([十百千万]?亿|[百千]?万|千)"
)
UNITS: list[tuple[Unit, re.Pattern[str]]] = [
    (
        "points",
        re.compile(r"[-\s]?(?:(?:percentage|percentile|absolute|rating|Elo)[- ])?(?:points?|pts?|pp)\b"),
    ),
    ("points", re.compile(r"\s?个?百分点|(?= [A-Z][\w-]+ (?:rating )?points\b)")),
    ("percent", re.compile(r"\$?\s?(?:\\?[%％]|per\s?cent\b)")),
    ("times", re.compile(r"\s?\$?(?:×|\\times|[xX](?![A-Za-z]))(?!\$?\s?\d)|[- ]?fold\b|\stimes\b|\s?倍")),
    ("money", re.compile(r"\s?(?:USD|(?:US )?dollars?|美元)")),
]
BYTES = re.compile(r"[-\s]?(?:([KkMGT])i?B|(?:([kmgt])(?:ilo|ega|iga|era))?bytes?)(?![A-Za-z])")
TIME = re.compile(rf"[-\s]?(?:(?:[A-Z]\w*[- ]){{0,2}})({'|'.join(sorted(SECONDS, key=len, reverse=True))})s?(?![a-z-])")
CURRENCY = re.compile(r"(?:[$€£]|USD\s?)$")
SIGN = re.compile(r"(?:^|[\s(=:$\[])[-−]$")
FACTOR = re.compile(r"factor of $")
HEDGE_WORDS: dict[Hedge, str] = {
    "about": r"\b(?:about|around|roughly|approximately|approx\.|nearly|almost|some|close to|near|circa|estimated"
    r"|just (?:under|over|above|below|short of))(?: an?)?|[~≈∼]|\\sim|\\approx|约|近",
    "over": r"\b(?:(?<!averaged )(?<!pooled )(?<!the average )(?<!an average )(?<!mean )over"
    r"|(?<!no )(?:more|greater) than|at least|above|(?<!not )exceed(?:s|ing)?"
    r"|upwards of|beyond)|[>≥]|超过",
    "under": r"\b(?:under|less than|fewer than|below|at most|no more than|not exceed(?:ing)?|within)|[<≤]|不到",
}
HEDGES = [(hedge, re.compile(rf"(?:{words})\s?[$€£]?\s?$", re.IGNORECASE)) for hedge, words in HEDGE_WORDS.items()]
# What stands before or after digits that are part of a name, a version, a date or a cross-reference.
NAME_BEFORE = re.compile(
    r"(?:[A-Za-z][\w.]*(?:-[\w.]+)*[-‑_/]|[A-Za-z]['’]|@|[_^]\{?-?|[#§]|\b(?i:tables?|tab\.|figures?|fig\.|sections?"
    r"|sec\.|eqs?\.|equations?|appendix|chapter|algorithm|theorem|lemma|lines?|pages?|p\.|version|stage|phase)\s\(?"
    r"|[第图表式]\s?)$"
)
COUNT_BEFORE = re.compile(r"\b(?:top|rank|sub|best-of)-$", re.IGNORECASE)
NAME_AFTER = re.compile(
    r"(?!(?:st|nd|rd|th) percentile|[kMG]?Hz\b)[A-Za-z_]|\.\d|-[A-Z]\w*\d|-(?:Base|Instruct|Chat)\b"
)
NOT_FIGURES = re.compile(
    r"https?://\S+|\b\d{4}\.\d{4,5}(?:v\d+)?\b|\b\d{4}[-/.]\d\d?[-/.]\d\d?\b|(?<![\w=:] )\[\d{1,3}(?:[,–-] ?\d{1,3})*\]"
    r"|(?<=[a-zA-Z)] )\[\d{1,3}(?:[,–-] ?\d{1,3})*\]|(?<!\w)\(\d\)(?= \w)"
    r"|(?<=\bany )one\b|(?<=\d[BM] )one\b|\b[Zz]ero(?=-(?!shot)[a-z])"
    r"|\([01]\d-[0-3]\d\)|\b2\d/\d\d?[~∼–-]2\d/\d\d?\b|\b2\d[01]\d[–-]2\d[01]\d\b|(?<= )0\d{3}\b"  # dates of snapshots
)
RANGE = re.compile(r"\s?(?:[-–~]|to|and|or)\s?")
RATIO = re.compile(r":1(?![.,]?\d)|-to-(?:1|one)\b|(?<=[a-z]) to one\b")


@dataclass(frozen=True, slots=True)
class Quantity:
    text: str
    start: int
    end: int
    value: float
    """With its magnitude applied; bytes and times are in bytes and seconds. 12% is 12."""
    step: float
    """What the last printed digit is worth."""
    unit: Unit = ""
    hedge: Hedge = ""
    binary: float = 1
    """What to multiply by if the K, M or G counts in 1,024s."""
    spelled: bool = False
    """In words."""
    scale: float = 1

    @property
    def printed(self) -> float:
        """The number before its magnitude or unit was applied."""
        return self.value / self.scale

    @property
    def is_year(self) -> bool:
        return self.text.isdigit() and 1950 <= self.value <= 2040

    def bare(self) -> "Quantity":
        """The number alone, as a table prints it under a header that gives the unit."""
        return replace(self, value=self.printed, step=self.step / self.scale, unit="", binary=1, scale=1)

    def unsigned(self) -> "Quantity":
        return replace(self, value=abs(self.value))

    def admits(self, value: float) -> bool:
        """Whether this figure is a fair way to say `value`, given its rounding and its hedge."""
        for factor in {1, self.binary}:
            mine = self.value * factor
            if abs(mine - value) <= self._slack() * factor + 1e-9 * abs(mine):
                return not (self.hedge == "over" and value < mine * 0.999) and not (
                    self.hedge == "under" and value > mine * 1.001
                )
            if (self.hedge == "over" and mine < value <= mine * 1.25) or (
                self.hedge == "under" and mine * 0.75 <= value < mine
            ):
                return True
        return False

    def restates(self, source: "Quantity") -> bool:
        """Whether this figure says what a source's figure says, in the same or a convertible unit."""
        if {self.hedge, source.hedge} == {"over", "under"}:
            return False
        units = {self.unit, source.unit}
        if units == {"percent", ""}:
            fraction = source.value * (100 if self.unit else 0.01)
            if (source.value if self.unit else self.value) <= 1 and self.admits(fraction):
                return True
        elif len(units) == 2 and ("" not in units or units & {"bytes", "seconds"}):
            return False
        if source.binary != 1 and self.scale == 1 and self.admits(source.value * source.binary):
            return True
        return self.admits(source.value) or (self.unit == "bytes" and self.admits(source.value * source.binary))

    def _slack(self) -> float:
        size = abs(self.value)
        if not self.hedge:
            return min(self.step / 2, size * 0.06)
        zeros = f"{size / self.step:.0f}"
        coarse = self.step * 10 ** (len(zeros) - len(zeros.rstrip("0")))
        return max(min(self.step / 2, size * 0.15), min(coarse / 2, size * 0.05))


def find_quantities(text: str) -> list[Quantity]:
    """The figures of a text, in order. Digits in names, versions, dates, ids and cross-references are not figures."""
    text = NOT_FIGURES.sub(lambda match: " " * len(match[0]), text)
    found: list[Quantity] = []
    for match in FIGURE.finditer(text):
        if found and match.start() < found[-1].end:
            continue
        follows_figure = bool(found) and match.start() - found[-1].end <= 1
        if quantity := _read(text, match, follows_figure):
            if found and RANGE.fullmatch(text, found[-1].end, quantity.start):
                found[-1] = _share_unit(found[-1], quantity)
            found.append(quantity)
    return found


def show(value: float) -> str:
    """A computed value, to a readable precision."""
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def _read(text: str, match: re.Match[str], follows_figure: bool) -> Quantity | None:
    start, end = match.span()
    before = text[max(0, start - 40) : start]
    if not follows_figure and NAME_BEFORE.search(before) and not COUNT_BEFORE.search(before):
        return None
    value, step, unit = _number(match)
    scale = binary = 1.0
    if not unit and not BYTES.match(text, end) and (magnitude := SCALE.match(text, end)):
        name = next(filter(None, magnitude.groups())).lower()
        scale, end = SCALES[name], magnitude.end()
        binary = {"k": 1.024, "m": 1.024**2}.get(name, 1)
    if not unit:
        unit, end, size, in_1024s = _unit(text, end)
        scale, binary = scale * size, binary * in_1024s
    if not unit and (ratio := RATIO.match(text, end)) and not before.endswith("from "):
        unit, end = "times", ratio.end()
    if match["digits"] and unit != "times" and NAME_AFTER.match(text, end) and not re.match(r"x\d", text[end:]):
        return None
    if not unit and CURRENCY.search(before) and not _opens_math(text, start):
        unit = "money"
    if not unit and FACTOR.search(before):
        unit = "times"
    if SIGN.search(before) and len(before) > 1 and not follows_figure:
        value = -value
    hedge: Hedge = next((name for name, pattern in HEDGES if pattern.search(before[-24:])), "")
    if text[end : end + 1] == "+" and not text[end + 1 : end + 2].isalnum():
        hedge = "over"
    spelled = not (match["digits"] or match["above"])
    return Quantity(text[start:end], start, end, value * scale, step * scale, unit, hedge, binary, spelled, scale)


def _number(match: re.Match[str]) -> tuple[float, float, Unit]:
    if match["above"]:
        share = 100 * int(match["above"]) / max(1, int(match["below"]))
        return share, share / 10, "percent"
    if match["part"]:
        return 100 * NUMBER_WORDS.get(match["over"].lower(), 1) / PARTS[match["part"].lower()], 4, "percent"
    if multiple := (match["multiple"] or "").lower():
        if multiple == "half":
            return 50, 10, "percent"
        factor = next(value for stem, value in MULTIPLES.items() if multiple.startswith(stem))
        return factor, factor / 5, "times"
    if word := (match["word"] or "").lower():
        return (
            {"a": 1, "each": 1, "per": 1, "half a": 0.5}.get(word)
            or sum(NUMBER_WORDS[part] for part in re.split("[- ]", word)),
            1,
            "",
        )
    is_decimal_comma = re.fullmatch(_DECIMAL_COMMA, match["digits"])
    digits = match["digits"].replace(",", ".") if is_decimal_comma else re.sub(r"[^\d.]", "", match["digits"])
    value, step = float(digits), 10.0 ** -len(digits.partition(".")[2])
    if exponent := match["e"] or match["ten"] or match["power"]:
        power = max(-40, min(40, int(re.sub(r"[^\d-]", "", exponent.translate(SUPERSCRIPTS)))))
        if match["power"]:
            value = value**power if 0 < value < 1e6 else value
            return value, value / 100 or 1, ""
        return value * 10.0**power, step * 10.0**power, ""
    return value, step, ""


def _unit(text: str, end: int) -> tuple[Unit, int, float, float]:
    """The unit that follows a number: its name, its end, its size, and the factor if it counts in 1,024s."""
    for unit, pattern in UNITS:
        if match := pattern.match(text, end):
            return unit, match.end(), 1, 1
    if match := BYTES.match(text, end):
        power = " kmgt".index((match[1] or match[2] or " ").lower())
        return "bytes", match.end(), 1000.0**power, 1.024**power
    if match := TIME.match(text, end):
        return "seconds", match.end(), SECONDS[match[1]], 1
    return "", end, 1, 1


def _opens_math(text: str, start: int) -> bool:
    """`$64$` and `$2 \\times d$` are math; `$2 an hour, or $48 a day` is money."""
    return text[start - 1] == "$" and re.match(r"[^$]{0,80}[^\s$(]\$(?!\d)", text[start - 1 :][1:]) is not None


def _share_unit(first: Quantity, second: Quantity) -> Quantity:
    """In `10 to 20%` and `3–5 billion`, the first figure takes the second's unit."""
    bare = not first.unit and first.scale == 1 and not first.is_year
    if not bare or not second.printed / 20 <= first.value < second.printed:
        return first
    scale = second.scale
    return replace(
        first, value=first.value * scale, step=first.step * scale, unit=second.unit, binary=second.binary, scale=scale
    )
