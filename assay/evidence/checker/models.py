"""Which models a sentence names."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from assay.evidence.checker.words import is_english
from assay.evidence.dossier import Dossier
from assay.evidence.scores import table_of
from assay.evidence.scores.names import SIZE

OWN, PREDECESSOR = "own", "predecessor"
Models = frozenset[str]
"""Keys: `own`, `predecessor`, or another model's name. A short name may stand for several."""

# A size (`8b`, `a3b`), a version (`v3.2`, `2.5`, `4o`) or a word.
NAME_TOKEN = re.compile(r"(?i:(?:(?<![a-z])[a-z])?\d+(?:\.\d+)*(?:[bmkto](?![a-z]))?)|[A-Za-z]+")
# The stage or mode is a setting, not another model.
NOT_IDENTITY = re.compile(r"base|chat|instruct|inst|it|thinking|think|non|hf|dense|moe|latest")
OWNER = re.compile(r"^(?!w/)[\w.-]+/")  # `w/o tools` is a setting
STAMP = re.compile(r"\d{2}|\d{4}|\d{6}|\d{8}")
EFFORTS = frozenset({"low", "medium", "high", "xhigh", "max"})
BY_SIZE = re.compile(
    r"\b[Tt]he (?:larger |smaller )?(\d+(?:\.\d+)?[BMKk])(?: [A-Za-z]+)?"
    r" (?:model|variant|version|checkpoint|sibling|embedder|student|one)\b"
    r"|\b[Tt]he (\d+(?:\.\d+)?B)(?=['’]s\b|[.,;](?!\d)|$)"
)
COMPOUND_NAME = re.compile(r"[a-z][A-Z][a-z]+-$")
JOINER = re.compile(r"[-‑_ ]?")
ROLES = {
    OWN: r"\b(?:(?:the|this) (?:new(?:er)?|released|final|current) (?:model|release|version|checkpoint)"
    r"|this (?:model|release))"
    r"|新模型",
    PREDECESSOR: r"\b(?:(?:its|the) (?:\w+ )?predecessor|(?:the|its) (?:old(?:er)?|previous|earlier|prior) "
    r"(?:model|release|version|generation))|前代|上一代",
    f"{OWN}|{PREDECESSOR}": r"\b(?:both|the two) (?:models|releases|versions)",
}
ROLE_PATTERNS = {key: re.compile(pattern, re.IGNORECASE) for key, pattern in ROLES.items()}


@dataclass(frozen=True, slots=True)
class ModelMention:
    start: int
    end: int
    models: Models
    release: bool = True
    """False for a table's column that names a method, such as an attention variant."""
    is_series: bool = False
    """It is the release's name without its size."""


def identity(name: str) -> tuple[str, ...]:
    tokens = (token.lower() for token in NAME_TOKEN.findall(re.sub(r"\(.*?\)", "", OWNER.sub("", name))))
    return tuple(token for token in tokens if not NOT_IDENTITY.fullmatch(token))


class Roster:
    """Every model that the dossier names."""

    def __init__(self, dossier: Dossier) -> None:
        self._names: dict[frozenset[str], str] = {}
        self._printed: dict[str, str] = {}
        self._tables: dict[str, set[str]] = defaultdict(set)
        self._family = frozenset(identity(dossier.model_id or "")[:1])
        self._series = tuple(token for token in identity(dossier.model_id or "") if not SIZE.fullmatch(token)) or None
        self._firsts: set[str] = set()
        self._nicknames: set[str] = set()
        for key, name in ((OWN, dossier.model_id), (PREDECESSOR, dossier.predecessor_id)):
            if name:
                self._add(name, key)
                self._nicknames.update(identity(name)[2:][-1:])
        own = set(identity(dossier.model_id or ""))
        if refresh := _refresh(dossier):
            self._printed.pop(PREDECESSOR)
            self._add(refresh, PREDECESSOR)
            self._nicknames.add(identity(refresh)[-1])
        for score in dossier.scores:
            # A small run of the release's own design goes by the release's name.
            is_namesake = (
                score.whose == "experiment" and len(identity(score.model)) > 1 and set(identity(score.model)) <= own
            )
            self._add(score.model, score.whose if score.whose in (OWN, PREDECESSOR) else OWN if is_namesake else "")
            self._tables[self.key(score.model)].add(table_of(score))
        for holding in dossier.holdings:
            if holding.subject:
                self._add(holding.subject)
        if dossier.model_id:
            for name in _relatives(dossier, identity(dossier.model_id)[:1]):
                self._add(name)
        self._tokens = frozenset().union(*self._names)

    def key(self, name: str) -> str:
        return self._names.get(frozenset(identity(name)), name)

    def name(self, models: Iterable[str]) -> str:
        return " or ".join(sorted(self._printed.get(key, key) for key in models)[:2])

    def find(self, text: str) -> list[ModelMention]:
        if not self._names:
            return []
        spans = list(self._named(text))
        for match in BY_SIZE.finditer(text):
            sized = {
                key
                for name, key in self._names.items()
                if (match[1] or match[2]).lower() in name and self._family <= name
            }
            if sized:
                spans.append((*match.span(), frozenset({OWN} & sized or sized), True))
        for keys, pattern in ROLE_PATTERNS.items():
            spans += [(*match.span(), frozenset(keys.split("|")), True) for match in pattern.finditer(text)]
        return [
            ModelMention(*span, is_series=identity(text[span[0] : span[1]]) == self._series)
            for span in sorted(spans, key=lambda span: span[:2])
        ]

    def _add(self, name: str, key: str = "") -> None:
        if tokens := identity(name):
            with_family = self._names.get(frozenset(tokens) | self._family)
            key = self._names.setdefault(frozenset(tokens), key or with_family or " ".join(tokens))
            self._printed.setdefault(key, OWNER.sub("", name))
            if any(map(str.isdigit, "".join(tokens))) or key in (OWN, PREDECESSOR):
                self._firsts.add(tokens[0])

    def _named(self, text: str) -> Iterator[tuple[int, int, Models, bool]]:
        tokens = list(NAME_TOKEN.finditer(text))
        index = 0
        while index < len(tokens):
            first, run = tokens[index], []
            ends_another_name = len(first[0]) <= 4 and COMPOUND_NAME.search(
                text[max(0, first.start() - 24) : first.start()]
            )
            if first[0].lower() in self._tokens and not ends_another_name:
                run = self._run(text, tokens[index : index + 9])
            models = self._resolve([token[0] for token in run]) if run else None
            if models:
                written = text[first.start() : run[-1].end()]
                yield (
                    first.start(),
                    run[-1].end(),
                    models,
                    bool(models & {OWN, PREDECESSOR} or re.search(r"\d", written)),
                )
            index += len(run) if models else 1

    def _run(self, text: str, tokens: Sequence[re.Match[str]]) -> list[re.Match[str]]:
        """The longest run of tokens that could all be parts of one known name."""
        run, seen = [tokens[0]], {tokens[0][0].lower()}
        for token in tokens[1:]:
            joiner, word = JOINER.fullmatch(text, run[-1].end(), token.start()), token[0].lower()
            if not joiner:
                break
            if NOT_IDENTITY.fullmatch(word):
                run.append(token)
            elif any(seen | {word} <= name for name in self._names):
                run.append(token)
                seen.add(word)
            else:
                break
        while len(run) > 1 and NOT_IDENTITY.fullmatch(run[-1][0].lower()) and text[run[-1].start() - 1] == " ":
            run.pop()  # a setting, after the name
        return run

    def _resolve(self, written: list[str]) -> Models | None:
        tokens = frozenset(word.lower() for word in written if not NOT_IDENTITY.fullmatch(word.lower()))
        first = written[0]
        if first[0].isdigit() or (first.islower() and len(tokens) == 1 and first.isalpha()):
            return None
        if tokens in self._names:
            return self._snapshots(tokens)
        if not (first.lower() in self._firsts | self._nicknames or re.match(r"[A-Zo]\d", first)):
            return None
        if len(tokens) == 1 and first.lower() in self._firsts and is_english(first):
            return None
        fitting = {name: key for name, key in self._names.items() if tokens <= name}
        ours = [key for key in (OWN, PREDECESSOR) if key in fitting.values()]
        if ours and len(tokens) == 1 and first.isalpha() and first.lower() not in self._nicknames:
            return None  # the maker's or the family's name
        return frozenset(ours[:1] or fitting.values())

    def _snapshots(self, tokens: frozenset[str]) -> Models:
        """A name without a date also means its dated forms, unless a table sets the two side by side."""
        key = self._names[tokens]
        dated = (
            other for name, other in self._names.items() if tokens < name and all(map(STAMP.fullmatch, name - tokens))
        )
        apart = (other for other in dated if not self._tables.get(key, set()) & self._tables.get(other, set()))
        efforts = (
            other for name, other in self._names.items() if tokens < name and name - tokens - self._family <= EFFORTS
        )
        return frozenset([key] if key in (OWN, PREDECESSOR) else [key, *apart, *efforts])


def _refresh(dossier: Dossier) -> str | None:
    """Where the tables print a later edition of the predecessor in its place, that is what writers compare with."""
    if not dossier.predecessor_id or any(score.whose == PREDECESSOR for score in dossier.scores):
        return None
    before = set(identity(dossier.predecessor_id))
    editions = {
        identity(s.model): s.model for s in dossier.scores if s.whose != OWN and before < set(identity(s.model))
    }
    return editions.popitem()[1] if len(editions) == 1 else None


def _relatives(dossier: Dossier, family: tuple[str, ...]) -> Iterator[str]:
    """Siblings that head a row or a column of some table, though it holds no scores."""
    for holding in dossier.holdings:
        for table in holding.document.tables:
            for name in [*(row[0] for row in table.rows if row), *(cell for row in table.header for cell in row)]:
                if " " not in name and len(identity(name)) > 1 and identity(name)[:1] == family:
                    yield name
