"""The size and context that a card or a name gives for this very model. Cards often describe siblings too."""

import re
from collections.abc import Iterator
from typing import Literal

from assay.documents.model import Document, Table
from assay.documents.sentences import split_sentences
from assay.release.sizing.model import Statement
from assay.sources.model_names import parse_name

What = Literal["total", "active", "context"]
SCALES = {"k": 10**3, "m": 10**6, "b": 10**9, "t": 10**12}
NUMBER = r"(?<![\w.,-])(?P<number>\d{1,4}(?:\.\d{1,3})?|one)"
SIZE = rf"{NUMBER}[ -]?(?P<unit>[mb]illion|trillion|[MBT])(?![a-z])"
WHOLE = r"(?<![\w.,-])(?P<whole>\d{1,3}(?:,\d{3})+|[1-9]\d{2,7}(?![\dkK]))"
LENGTH = rf"(?:{WHOLE}|{NUMBER} ?(?P<unit>million|[KM])(?![a-z]))"
COUNT = r"(?P<whole>\d{1,3}(?:,\d{3}){2,})(?![\d,])"
FIGURES: dict[What, str] = {"total": rf"(?:{SIZE}|{COUNT})", "active": SIZE, "context": LENGTH}
PARAMETERS = r"param[a-z]*\.?"
LABELS: dict[What, str] = {
    "active": rf"(number of )?activ(e|ated) {PARAMETERS}( per token)?|{PARAMETERS} activ(e|ated)",
    "total": rf"(number of )?(total |model )?{PARAMETERS}( count)?( total)?|(model )?size",
    "context": r"(max(imum)? )?(context|seq(uence)?)( length| window| size)|context",
}
PHRASES: dict[What, tuple[str, ...]] = {
    "total": (rf"{SIZE}[ -](in total\b|total\b|param\w*(?! (are |is )?activ| per| vision| encoder))",),
    "active": (rf"{SIZE} (param\w* )?(are |is )?activ(e|ated)\b",),
    "context": (
        rf"context( length| window| size)?s?( support)? (of|up to|is) (up to )?{LENGTH}",
        rf"{LENGTH}([ -]tokens?)? (context|上下文)",
    ),
}
WORD = re.compile(r"[A-Za-z][A-Za-z0-9]*(?:[-_./][A-Za-z0-9]+)*")
NAME_GOES_ON = re.compile(r"(?: (?:\d+(?:\.\d+)?[BM]?|[A-Z][\w.]*\w)\b(?! ?(?:param|[mb]illion|total)))*")
NAME_TOTAL = re.compile(r"(?i)(?<![a-z0-9.])(?<!\d_)(?P<number>\d+(?:\.\d+)?)(?P<unit>[mbt])(?![a-z0-9])")
NAME_ACTIVE = re.compile(r"(?i)(?<![a-z0-9])a(?P<number>\d+(?:\.\d+)?)(?P<unit>[mb])(?![a-z0-9])")
COUNTS_EXPERTS = re.compile(r"(?i)[-_]\d+e(?![a-z0-9])")  # in `17B-16E`, the size is the active one
NAME_ROUNDING = 0.15
SMALLEST_NAMED = 10**7  # a smaller `1M` is a context length


def statements_about(model_id: str, card: Document | None, alias: str) -> list[Statement]:
    """Most trustworthy first: the card's tables, its labelled lines, its sentences, then the name."""
    found: list[Statement] = []
    if card:
        found += [statement for table in card.tables for statement in _in_table(table, model_id, alias)]
        prose = [(passage.text, f"{alias}.{passage.id}") for passage in card.passages if passage.kind != "code"]
        labelled = [statement for text, place in prose for statement in _in_line(text, place)]
        for what in FIGURES:  # a card that labels several values lists several models
            alike = [statement for statement in labelled if statement.what == what]
            found += alike if len({statement.value for statement in alike}) == 1 else []
        found += [statement for text, place in prose for statement in _in_prose(text, place, model_id)]
    named = [statement for statement in _in_name(model_id) if statement.value]
    # Where the name gives a size, a card's figure that is far from it is a sibling's or a slip, and goes last.
    far = [s for s in found if any(n.what == s.what and not 0.6 < s.value / n.value < 1.7 for n in named)]
    return [statement for statement in (*(s for s in found if s not in far), *named, *far) if statement.value]


def printed_figure(printed: str, text: str, evidence: str) -> Statement | None:
    """A size such as `5.1B`, or a whole number, if the text prints just that."""
    plain = r"(?<![\w.,])(?P<whole>\d{1,3}(?:,\d{3})+|\d{1,15})(?![\w]|[.,]\d)"
    matches = (match for pattern in (SIZE, plain) for match in re.finditer(pattern, text, re.I))
    return next((_statement("total", match, evidence) for match in matches if match[0] == printed.strip("~ ")), None)


def is_same_model(printed: str, model_id: str, *, size_optional: bool = False) -> bool:
    """Base, chat and quantised forms of one model have one size."""
    theirs, ours = parse_name(printed), parse_name(model_id)
    fields = ("family", "series", "version", "update", "tier", "specialities")
    sized_alike = theirs.size == ours.size or (size_optional and theirs.size is None)
    alike = all(getattr(theirs, name) == getattr(ours, name) for name in fields)
    return alike and sized_alike and set(theirs.extras) <= set(ours.extras)


def _statement(what: What, match: re.Match[str], evidence: str | None) -> Statement:
    if whole := match.groupdict().get("whole"):
        return Statement(what=what, value=int(whole.replace(",", "")), printed=whole, step=1, evidence=evidence)
    number, unit = match["number"].lower().replace("one", "1"), match["unit"][0].lower()
    scale = 1024 if what == "context" and unit == "k" else SCALES[unit]
    step = scale / 10 ** len(number.partition(".")[2])
    printed = f"{number}{unit.upper()}"
    return Statement(what=what, value=round(float(number) * scale), printed=printed, step=step, evidence=evidence)


def _labelled(label: str, value: str, evidence: str, *, in_cell: bool = False) -> Iterator[Statement]:
    words = " ".join(re.findall(r"[a-z]+", label.lower()))
    what = next((what for what, pattern in LABELS.items() if re.fullmatch(pattern, words)), None)
    if what and (match := re.match(rf"(?i)(?:~|full |up to )?{FIGURES[what]}", value.strip())):
        first = _statement(what, match, evidence)
        # In `2B effective (5B with embeddings)`, the first figure is not the total.
        later = [_statement(what, size, evidence) for size in re.finditer(SIZE, value, re.I)] if what == "total" else []
        largest = max([first, *later], key=lambda statement: statement.value)
        if largest.value <= first.value * (1 + NAME_ROUNDING):
            yield first
        elif in_cell:
            yield largest
        if what == "total" and (active := re.search(PHRASES["active"][0], value[match.end() :], re.I)):
            yield _statement("active", active, evidence)


def _in_table(table: Table, model_id: str, alias: str) -> Iterator[Statement]:
    cells = list(table.cells())
    one_model = len({cell.column for cell in cells}) == 1
    for cell in cells:
        place, row, column = f"{alias}.{cell.id}", cell.row_headers, cell.column_headers
        if column and any(is_same_model(header, model_id, size_optional=True) for header in row):
            yield from _labelled(column[-1], cell.text, place, in_cell=True)
        elif (row and any(_heads_own_column(header, model_id) for header in column)) or (
            row and one_model and not any(map(str.isdigit, "".join(column)))
        ):
            yield from _labelled(row[-1], cell.text, place, in_cell=True)


def _heads_own_column(header: str, model_id: str) -> bool:
    """Its name, or only the size in it, as in a table of one family's sizes."""
    is_size = re.search(r"\d[bm]$", header.lower()) and header.lower() in model_id.lower().rpartition("/")[2].split("-")
    return bool(is_size) or is_same_model(header, model_id)


def _in_line(text: str, evidence: str) -> Iterator[Statement]:
    label, colon, value = text.partition(":")
    if colon and not re.search(r"\d\w? ?(/|,| or) ?\d+(\.\d+)?[BK]", value):
        yield from _labelled(label, value, evidence)


def _in_prose(text: str, evidence: str, model_id: str) -> Iterator[Statement]:
    """A figure belongs to the last model named before it, in its sentence or in one that it continues."""
    own, sizeless = True, _gives_own_size(text, model_id)
    for number, sentence in enumerate(split_sentences(text)):
        names = list(_names(sentence, model_id, sizeless))
        own = own and sentence.startswith(("It ", "It's ", "The model ", "This model ") if number else "This model ")
        for what, phrases in PHRASES.items():
            found = [
                _statement(what, match, evidence)
                for phrase in phrases
                for match in re.finditer(phrase, sentence, re.I)
                if [own, *(is_own for start, is_own in names if start < match.start())][-1]
            ]
            # In `grows from 3B parameters to 7B parameters`, word order does not say which is this model's.
            if what == "context" or len({statement.value for statement in found}) == 1:
                yield from found
        own = names[-1][1] if names else own


def _gives_own_size(text: str, model_id: str) -> bool:
    """Whether a passage's only size is the one in the model's name. It may then leave the size out of the name."""
    sizes = {_statement("total", match, None).value for match in re.finditer(SIZE, text, re.I)}
    named = next((statement.value for statement in _in_name(model_id) if statement.what == "total"), 0)
    return len(sizes) == 1 and abs(sizes.pop() - named) <= NAME_ROUNDING * named


def _names(sentence: str, model_id: str, sizeless: bool) -> Iterator[tuple[int, bool]]:
    """Where each model's name starts, and whether it is this model's."""
    family = parse_name(model_id).family.partition("-")[0]
    end = 0
    for word in WORD.finditer(sentence):
        if word.start() < end:
            continue
        if word[0].rpartition("/")[2].lower().startswith(family):
            rest = NAME_GOES_ON.match(sentence, word.end())  # as in `Acme 2 Large`
            end = rest.end() if rest else word.end()
            yield word.start(), is_same_model(sentence[word.start() : end], model_id, size_optional=sizeless)
        elif word[0][0].isupper() and any(map(str.isdigit, word[0])):
            yield word.start(), is_same_model(f"{family}-{word[0]}", model_id)  # `the X2 model`


def _in_name(model_id: str) -> Iterator[Statement]:
    name = model_id.rpartition("/")[2]
    sizes = [_statement("total", match, None) for match in NAME_TOTAL.finditer(name)]
    sizes = [size for size in sizes if size.value >= SMALLEST_NAMED]
    if len(sizes) == 1:
        yield sizes[0].model_copy(update={"what": "active"}) if COUNTS_EXPERTS.search(name) else sizes[0]
    if active := NAME_ACTIVE.search(name):
        yield _statement("active", active, None)
