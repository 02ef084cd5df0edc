"""The paper as the deep dive uses it: its parts by section, its vocabulary, and a search of the whole of it."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from assay.deepdive.model import Innovation
from assay.deepdive.words import WORD, pattern, prose_stems, rarities, squeezed, stems
from assay.documents.model import Section
from assay.documents.pictures import LETTERING
from assay.documents.sentences import split_sentences
from assay.evidence.dossier import Dossier, Holding
from assay.evidence.lookup import Lookup, listing, selected
from assay.evidence.model import Evidence

VOCABULARY = 30
RECURRING = 3
MOST_DIAGRAMS = 2
COINED = re.compile(
    r"(?:\b[Ww]e (?:\w+ )?(?:propose|present|introduce|call|name|develop)|\bcalled|\bdubbed|\bnamed|\btermed)\b"
    r"[^.]{0,80}?(?<![\w-])(?P<name>[A-Z][\w-]*(?:[ -][A-Z][\w-]*)*)"
    r"(?:,? or (?P<or>[A-Z][\w-]+)| \((?P<short>[\w-]+)\))?"
)
TITLE_HEAD = re.compile(r"(?P<name>[^:]{2,50}):|(?P<report>\S+(?: \S+)?) Technical Report", re.I)


class Paper:
    def __init__(self, holding: Holding) -> None:
        self.holding, self.document = holding, holding.document
        self.title = holding.source.title or self.document.title or holding.source.url.removeprefix("file:")
        self.dossier = Dossier(holdings=[holding])
        self.evidence = self.dossier.evidence
        self._lookup = Lookup(self.dossier)
        self.parts = [item for item in self.evidence.values() if item.kind != "cell"]
        self.stems = {item.id: Counter(prose_stems(item.text)) for item in self.parts}
        self.rarity = rarities(list(self.stems.values()))
        self._trails = {section.id: self.document.trail(section.id) for section in self.document.sections}
        self._section_of = {self.id_of(part.id): part.section or "" for part in self.document.parts()}

    def id_of(self, locator: str) -> str:
        return f"{self.holding.alias}.{locator}"

    def trail(self, section_id: str) -> list[Section]:
        return self._trails.get(section_id, [])

    def section_of(self, item: Evidence) -> str:
        return self._section_of.get(item.id, "")

    def within(self, section_ids: Iterable[str]) -> list[Evidence]:
        """The parts of some sections, those of their subsections included."""
        wanted = set(section_ids)
        return [item for item in self.parts if any(s.id in wanted for s in self.trail(self.section_of(item)))]

    def in_order(self, items: Iterable[Evidence]) -> list[Evidence]:
        wanted = {item.id for item in items}
        return [item for item in self.evidence.values() if item.id in wanted]

    def is_about(self, section: Section, *topics: str) -> bool:
        """Whether a section, or one above it, has a title of some kind: `background`, `results` or `setup`."""
        return any(pattern("sections", topic).search(s.title) for s in self.trail(section.id) for topic in topics)

    @cached_property
    def abstract(self) -> list[Evidence]:
        marked = [self.evidence[self.id_of(p.id)] for p in self.document.passages if p.kind == "abstract"]
        return marked or [item for item in self.parts if item.kind == "passage" and len(item.text) > 300][:1]

    @cached_property
    def introduction(self) -> list[Evidence]:
        sections = [s.id for s in self.document.sections if "abstract" not in s.title.lower()]
        return self.within(sections[:1])

    @cached_property
    def methods(self) -> list[Section]:
        """The sections that describe the method. Below one of them, an equation counts for more than a title."""
        body = [section for section in self.document.sections if not section.appendix]
        own = [section for section in body if not self.is_about(section, "background", "results", "setup")]
        defining = {self.section_of(item) for item in self.parts if item.kind == "equation"}
        below = [s for s in body if s.parent in {above.id for above in own} and not self.is_about(s, "background")]
        own = [section for section in body if section in own or (section in below and section.id in defining)]
        closing = (s for s in body if s.parent is None and pattern("sections", "closing").search(s.title))
        end = next(map(body.index, closing), len(body))
        return [section for section in own if body.index(section) < end] or own

    @cached_property
    def setup(self) -> list[Evidence]:
        """Where hyperparameters and the training recipe are given, appendices included."""
        titled = [s.id for s in self.document.sections if pattern("sections", "setup").search(s.title)]
        tables = [item for item in self.parts if item.kind == "table" and re.search("hyper-?param", item.text, re.I)]
        return self.in_order([*self.within(titled), *tables])

    @cached_property
    def ablations(self) -> list[Evidence]:
        return [item for item in self.parts if item.kind == "table" and re.search("ablat|variation", item.text, re.I)]

    @cached_property
    def diagrams(self) -> list[str]:
        """The ids of the figures that draw the method, those in its sections first."""
        methods = {section.id for section in self.methods}
        drawn = [f for f in self.document.figures if pattern("captions", "diagram").search(f.caption)]
        drawn.sort(key=lambda figure: figure.section not in methods)
        return [self.id_of(f.id) for f in drawn if not pattern("captions", "plot").search(f.caption)][:MOST_DIAGRAMS]

    @cached_property
    def drawn(self) -> list[Evidence]:
        """The diagrams' captions, and the words printed in them."""
        return [item for item in self.parts if item.id.removesuffix(LETTERING) in self.diagrams]

    @cached_property
    def recipe(self) -> list[Evidence]:
        """All that may say how the method is run, the likeliest first."""
        rest = (item for item in self.parts if item.kind in ("passage", "equation", "code"))
        return [*self.setup, *self.within(section.id for section in self.methods), *rest]

    @cached_property
    def names(self) -> list[str]:
        """What the paper calls its method, the shortest name first."""
        head = TITLE_HEAD.match(self.title)
        abstract = " ".join(item.text for item in self.abstract)
        for match in [head, *COINED.finditer(abstract)]:
            found = [name.strip() for name in (match.groups() if match else ()) if name]
            if found and "," not in found[0] and any(map(self._recurs, found)):  # a slogan is said once
                return sorted(dict.fromkeys([*found, *filter(None, map(self.other_name, found[:1]))]), key=len)
        return []

    def is_called(self, name: str) -> bool:
        return squeezed(name) in map(squeezed, self.names)

    def _recurs(self, name: str) -> bool:
        uses = len(self.matching([re.escape(name)]))
        return uses >= min(RECURRING, len(self.parts) // 20 + 1)

    def other_name(self, name: str) -> str | None:
        """The acronym that the paper gives a name, or what it says an acronym stands for."""
        words = r"\W+".join(map(re.escape, re.findall(r"\w+", name)))
        short = rf"(?i:\b{words}s?)\s*\(([A-Z][\w-]{{1,11}})\)"
        long = rf"((?:[A-Z][\w-]+,? (?:of )?){{2,5}})(?:\(|or ){re.escape(name)}\b"
        found = (match for item in self.parts for match in re.finditer(f"{short}|{long}", item.text))
        others = ((match[1] or match[2]).removeprefix("The ").strip(" ,") for match in found)
        spelled = (other for other in others if _abbreviates(*sorted((name, other), key=len)))
        return next(spelled, None) or self._spelled_out(name)

    def _spelled_out(self, acronym: str) -> str | None:
        """By its initials, for a paper that writes "gated token mixing (GTM)" in lower case."""
        words = r"[- ]".join(rf"{letter}[a-z]+" for letter in acronym) if acronym.isalpha() else "(?!)"
        found = (re.search(rf"\b({words})\W{{1,3}}\({re.escape(acronym)}\)", item.text, re.I) for item in self.parts)
        return next((match[1][0].upper() + match[1][1:] for match in found if match), None)

    def defining(self, innovation: Innovation) -> list[Evidence]:
        """The parts that define an innovation: its sections, or failing that the best matches for its name."""
        return self.within(innovation.sections) or self.in_order(self.search(innovation.name, 6))

    def vocabulary(self, innovation: Innovation) -> dict[str, float]:
        """The stems that mark an innovation out from the rest of the paper, with their weights."""
        counts: Counter[str] = Counter()
        for item in self.own_parts(innovation):
            counts.update(self.stems[item.id] if item.kind != "table" else ())
        weights = {stem: math.log(1 + count) * math.sqrt(self.rarity[stem]) for stem, count in counts.items()}
        return dict(sorted(weights.items(), key=lambda entry: (-entry[1], entry[0]))[:VOCABULARY])

    def setup_of(self, innovation: Innovation) -> list[Evidence]:
        words = self.vocabulary(innovation).keys()
        return sorted(self.setup, key=lambda item: -len(words & self.stems[item.id].keys()))

    def own_parts(self, innovation: Innovation) -> list[Evidence]:
        """Of a section that is about several things, the passages that name this one, and their equations."""
        parts = self.defining(innovation)
        names = list(filter(None, (set(stems(name)) for name in [innovation.name, *innovation.aliases])))
        titles = [set(stems(section.title)) for name in innovation.sections for section in self.trail(name)[-1:]]
        if self.is_called(innovation.name) or any(name & title for name in names for title in titles):
            return parts
        own, is_named = [], False
        for item in parts:
            if item.kind != "equation":
                is_named = any(name <= self.stems[item.id].keys() for name in names)
            own += [item] if is_named else []
        return own or parts

    def search(self, query: str, limit: int) -> list[Evidence]:
        """Identifiers in the query are taken apart, so that they find prose."""
        return self._lookup.search(" ".join(WORD.findall(query)), limit=limit)

    def shown(self, wanted: Iterable[Evidence], tokens: int) -> str:
        """For a prompt: as many as fit, the most wanted given first, in reading order."""
        return listing(selected(self.dossier, (item.id for item in wanted), tokens))

    def matching(self, patterns: Iterable[str]) -> list[Evidence]:
        """Every part that matches all of some regular expressions: appendices, tables and captions too."""
        compiled = [re.compile(text, re.I) for text in patterns]
        return [item for item in self.parts if all(regex.search(item.text) for regex in compiled)]


def _abbreviates(short: str, long: str) -> bool:
    return bool(re.match(".*".join(squeezed(short)), squeezed(long)))


def sentences_of(items: Iterable[Evidence]) -> list[tuple[str, Evidence]]:
    return [(sentence, item) for item in items if item.kind == "passage" for sentence in split_sentences(item.text)]
