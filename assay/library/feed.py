"""The newest reports as an Atom feed."""

from collections.abc import Callable

from lxml import etree

from assay.evidence.inline import plain, printable
from assay.library.catalogue import Listing, list_reports, metadata_of
from assay.library.facts import facts_of
from assay.release.sheet import DataSheet
from assay.store.database import Store
from assay.store.tables import now

ATOM = "http://www.w3.org/2005/Atom"
MOST_ENTRIES = 50


def atom_feed(store: Store, address: str, link: Callable[[Listing], str]) -> bytes:
    """`address` is the feed's own, and `link` gives a report's. Both are absolute."""
    listings = list_reports(store, limit=MOST_ENTRIES).listings
    feed = etree.Element(f"{{{ATOM}}}feed", nsmap={None: ATOM})  # type: ignore[dict-item]
    _add(feed, "id", address)
    _add(feed, "title", "Assay reports")
    _add(feed, "updated", (listings[0].written_at if listings else now()).isoformat())
    _add(feed, "link", rel="self", href=address)
    _add(_add(feed, "author"), "name", "Assay")
    for listing in listings:
        entry = _add(feed, "entry")
        _add(entry, "id", f"urn:assay:run:{listing.run_id}")
        _add(entry, "title", plain(listing.title))
        _add(entry, "updated", listing.written_at.isoformat())
        _add(entry, "link", href=link(listing))
        _add(entry, "summary", _summary(store, listing))
    return etree.tostring(feed, xml_declaration=True, encoding="utf-8")


def _summary(store: Store, listing: Listing) -> str:
    if listing.kind != "research":
        return listing.subject
    facts = facts_of(DataSheet.from_metadata(metadata_of(store, listing))) | {"New": ", ".join(listing.new_names)}
    return " ".join(f"{label}: {text}." for label, text in facts.items() if text)


def _add(parent: etree._Element, name: str, text: str = "", **attributes: str) -> etree._Element:
    """Atom takes an element's content as text, unless its `type` says otherwise."""
    element = etree.SubElement(parent, f"{{{ATOM}}}{name}", attributes)
    element.text = " ".join(printable(text).split()) or None
    return element
