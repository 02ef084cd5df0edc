"""The evidence of many reports at once. Each report has a `card` and a `calc.gpus`, so ids get its name in front."""

from collections.abc import Collection, Iterable
from itertools import count

from sqlmodel import col, select

from assay.evidence.dossier import Dossier
from assay.evidence.lookup import Lookup
from assay.evidence.model import Evidence, Score, computed
from assay.library.catalogue import NEWEST_FIRST, Listing, dossier_of, listing_of, metadata_of
from assay.library.facts import FACTS, facts_of
from assay.library.indexing import catch_up
from assay.release.anatomy.wording import bytes_text, slug
from assay.release.sheet import DataSheet
from assay.store.database import Store
from assay.store.search import search
from assay.store.tables import CatalogueRow, HoldingRow

COMPUTED = "calc."
LONGEST_PREFIX = 40


class Shelf:
    """Opens a report's evidence when it is first wanted. `only` limits it to some reports."""

    def __init__(self, store: Store, only: Collection[Listing] = ()) -> None:
        catch_up(store)
        self.store, self.only = store, list(only)
        self._listings: dict[str, Listing] = {}
        self._dossiers: dict[str, Dossier] = {}
        self._lookups: dict[str, Lookup] = {}
        self._sheets: dict[str, Evidence] = {}

    def holds(self, listing: Listing) -> bool:
        return not self.only or listing in self.only

    def prefix(self, listing: Listing) -> str:
        name = listing.subject.rpartition("/")[2] if listing.kind == "research" else listing.subject
        stem = slug(name)[:LONGEST_PREFIX] or "report"
        prefixes = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        return next(prefix for prefix in prefixes if self._listings.setdefault(prefix, listing) == listing)

    def renamed(self, listing: Listing, name: str) -> str:
        """The id on this shelf of what the report itself calls `name`."""
        return f"{COMPUTED * name.startswith(COMPUTED)}{self.prefix(listing)}_{name.removeprefix(COMPUTED)}"

    def origin(self, name: str) -> tuple[Listing, str] | None:
        """The report that an id on this shelf is from, and the id that it has there."""
        prefix, _, rest = name.removeprefix(COMPUTED).partition("_")
        listing = self._listings.get(prefix)
        return (listing, COMPUTED * name.startswith(COMPUTED) + rest) if listing else None

    def sheet(self, listing: Listing) -> Evidence:
        """A report's subject and main facts, as one piece of evidence."""
        item = computed(f"{self.prefix(listing)}_sheet", _summary(self.store, listing))
        return self._sheets.setdefault(item.id, item)

    def dossier(self, listing: Listing) -> Dossier:
        if (prefix := self.prefix(listing)) not in self._dossiers:
            self._dossiers[prefix] = self._with_prefix(listing, dossier_of(self.store, listing) or Dossier())
        return self._dossiers[prefix]

    def read(self, name: str) -> Evidence | None:
        """A cell or a row is read as its whole table."""
        if name in self._sheets or not (origin := self.origin(name)):
            return self._sheets.get(name)
        evidence = self.dossier(origin[0]).evidence
        item, table = evidence.get(name), evidence.get(name.rpartition(".")[0])
        return table if table and table.kind == "table" else item

    def search_in(self, listing: Listing, words: str, most: int) -> list[Evidence]:
        """In what the subject's own makers published, and in what code worked out from that."""
        dossier = self.dossier(listing)
        if (prefix := self.prefix(listing)) not in self._lookups:
            own = dossier.about(listing.subject) or dossier.holdings
            self._lookups[prefix] = Lookup(Dossier(holdings=own, computed=dossier.computed))
        return self._lookups[prefix].search(words, limit=most)

    def search(self, words: str, most: int) -> list[Evidence]:
        """In the sources of every report on the shelf."""
        if self.only:
            return [item for one in self.only for item in self.search_in(one, words, max(2, most // len(self.only)))]
        found = []
        for hit in search(self.store, words, most, within="source"):
            if holder := self._holder(hit.sha256 or ""):
                listing, alias = holder
                found.append(self.dossier(listing).evidence.get(self.renamed(listing, f"{alias}.{hit.locator}")))
        return [item for item in found if item]

    def gathered(self, names: Iterable[str], more: Iterable[Evidence] = ()) -> Dossier:
        """One dossier with only the sources that these ids are in, since the checker is slow on many."""
        names = list(names)
        for name in names:
            self.read(name)  # opens its report
        opened = list(self._dossiers.values())
        calculations = {item.id: item for dossier in opened for item in dossier.computed}
        for name in names:  # the list grows by the inputs of what is computed
            names += [one for one in calculations[name].inputs if one not in names] if name in calculations else []
        aliases = {item.source for name in names if (item := self.read(name))}
        return Dossier(
            holdings=[holding for dossier in opened for holding in dossier.holdings if holding.alias in aliases],
            computed=[*self._sheets.values(), *more, *(item for name, item in calculations.items() if name in names)],
            scores=[s for dossier in opened for s in dossier.scores if dossier.evidence[s.evidence].source in aliases],
        )

    def _holder(self, sha256: str) -> tuple[Listing, str] | None:
        """Of the reports that read a source, one that is about it, and else the newest."""
        wanted = select(CatalogueRow, HoldingRow.alias).join(HoldingRow, col(HoldingRow.folder) == CatalogueRow.folder)
        is_borrowed = col(HoldingRow.alias).contains("-")  # prev-card, peer-acme
        with self.store.read() as session:
            row = session.exec(wanted.where(HoldingRow.sha256 == sha256).order_by(is_borrowed, *NEWEST_FIRST)).first()
        return (listing_of(row[0]), row[1]) if row else None

    def _with_prefix(self, listing: Listing, dossier: Dossier) -> Dossier:
        def renamed(name: str) -> str:
            return self.renamed(listing, name)

        def rescored(score: Score) -> Score:
            """Among many releases none is `own`, so each score goes by its model's name."""
            model = listing.subject.rpartition("/")[2] if score.whose == "own" and dossier.model_id else score.model
            whose = "experiment" if score.whose == "experiment" else "baseline"
            return score.model_copy(update={"evidence": renamed(score.evidence), "model": model, "whose": whose})

        return Dossier(
            holdings=[holding.model_copy(update={"alias": renamed(holding.alias)}) for holding in dossier.holdings],
            computed=[
                item.model_copy(update={"id": renamed(item.id), "inputs": tuple(map(renamed, item.inputs))})
                for item in dossier.computed
            ],
            scores=[rescored(score) for score in dossier.scores if score.evidence in dossier.evidence],
        )


def _summary(store: Store, listing: Listing) -> str:
    if listing.kind != "research":
        return f"The library has a report on the paper “{listing.subject}”."
    metadata = metadata_of(store, listing)
    sheet = DataSheet.from_metadata(metadata)
    weights = (f"{bytes_text(size)} in {name}" for name, size in (sheet.weight_bytes_by_precision or {}).items())
    facts = facts_of(sheet) | {
        "Weights if converted": ", ".join(weights),
        "Predecessor": metadata.get("predecessor"),
        "Introduces": ", ".join(listing.new_names),
    }
    facts["Not worked out by code"] = ", ".join(label for label in FACTS if label not in facts)
    return " ".join([f"{listing.subject}.", *(f"{label}: {text}." for label, text in facts.items() if text)])
