"""index.html: the reports in an output folder, read from the folder itself, whichever store wrote them."""

import json
import re
import uuid
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from html import unescape
from pathlib import Path
from typing import Any
from urllib.parse import quote

from assay.render.folder import MANIFEST, STATE, published, set_aside, sha256
from assay.render.html.shell import shell
from assay.render.html.text import literal
from assay.reports.record import read_record
from assay.reports.versions import Version, earlier_versions

INDEX = "index.html"
SIGNATURE = "<!-- Written by Assay, which rewrites it. Remove this line to keep your changes. -->"
DIGEST = b"\n<!-- sha256 "
"""Opens the last line, by which an edited page is told."""
PAPERS = "Papers"
COMPARISONS, DIGESTS = "comparisons", "digests"
"""Folders of the library's own pages."""
FORMATS = {".html": "HTML", ".pdf": "PDF", ".md": "Markdown"}
STYLE = "article{margin:0 0 1.4rem}article h3{margin:0}article p{margin:.2rem 0}"
_TITLE = re.compile(r"<title>(.*?)</title>|^# (.+)", re.MULTILINE)


@dataclass(frozen=True)
class Listing:
    group: str
    title: str
    written: date
    links: dict[str, str]
    facts: list[str]
    new: list[str]
    versions: dict[str, str]
    """By address, what each is called."""


def write_index(out: Path) -> Path | None:
    """None if there is nothing to list, or the folder has an index.html that is not ours."""
    index = out / INDEX
    # Of runs that end together, the last to write looks again, so no lock is needed.
    while listings := sorted(_listings(out), key=lambda one: (one.group.lower(), -one.written.toordinal(), one.title)):
        page = _sealed(_page(listings).encode(errors="replace"))
        if index.is_symlink() or index.is_dir():
            return None
        current = index.read_bytes() if index.exists() else None
        if current is not None and SIGNATURE.encode() not in current:
            return None
        if current == page:
            return index
        scratch = out / f"{STATE}-{uuid.uuid4().hex}"
        try:
            scratch.write_bytes(page)
            if current is not None and current != _sealed(current.rpartition(DIGEST)[0]):
                set_aside(index)
            scratch.replace(index)
        finally:
            scratch.unlink(missing_ok=True)
    return None


def _sealed(page: bytes) -> bytes:
    return page + DIGEST + f"{sha256(page)} -->\n".encode()


def _listings(out: Path) -> Iterator[Listing]:
    for pattern in (f"*/{STATE}/{MANIFEST}", f"*/*/{STATE}/{MANIFEST}"):
        for manifest in sorted(out.glob(pattern)):
            with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):  # one damaged report
                if listing := _listing(out, manifest.parents[1]):
                    yield listing


def _listing(out: Path, folder: Path) -> Listing | None:
    names = [name for name in published(folder) if "/" not in name and (folder / name).is_file()]
    pages = [name for name in names if name.endswith(".html")]
    texts = [name for name in names if name.endswith(".md")]
    editions = read_record(folder).editions.values()
    if all(edition.draft for edition in editions):  # or there is none, as the run has not ended
        return None
    main = folder / (pages or texts)[0]
    files = [main, *(folder / name for name in names if name.endswith(".pdf") or name == f"{main.stem}.md")]
    with main.open(encoding="utf-8", errors="replace") as file:
        title = _TITLE.search(file.read(4096))
    metadata = json.loads((folder / "metadata.json").read_bytes()) if "metadata.json" in names else {}
    is_release = "model_id" in metadata
    return Listing(
        group=str(metadata.get("organization") or folder.parent.name) if is_release else _shelf(folder),
        title=unescape(title[1] or title[2]) if title else folder.name,
        written=datetime.fromtimestamp(main.stat().st_mtime).astimezone().date(),
        links={FORMATS[file.suffix]: quote(file.relative_to(out).as_posix()) for file in files},
        facts=_facts(metadata) if is_release else [],
        new=[entry.partition(" - ")[0] for entry in metadata["novelty"]["genuinely_novel_this_release"]]
        if is_release
        else [],
        versions={quote(one.page.relative_to(out).as_posix()): _label(one) for one in earlier_versions(folder)},
    )


def _shelf(folder: Path) -> str:
    return folder.parent.name.title() if folder.parent.name in (COMPARISONS, DIGESTS) else PAPERS


def _label(version: Version) -> str:
    edition = version.edition
    facts = [f"{edition.written_at.astimezone():%Y-%m-%d %H:%M}", "draft" if edition.draft else edition.kind]
    return ", ".join(filter(None, [*facts, edition.mode, "has gaps" if edition.gaps else ""]))


def _facts(metadata: dict[str, Any]) -> list[str]:
    total = metadata["parameters"]["total"]
    facts = [
        total and (f"{total / 1e9:,.1f}B" if total >= 1e9 else f"{total / 1e6:.0f}M") + " parameters",
        metadata["predecessor"] and f"follows {metadata['predecessor']}",
        metadata["license"],
        metadata["run"]["state"] == "partial" and "has gaps",
    ]
    return [str(fact) for fact in facts if fact]


def _page(listings: list[Listing]) -> str:
    groups = list(dict.fromkeys(listing.group for listing in listings))
    contents = "".join(f'<a class="level1" href="#g{n}">{literal(group)}</a>' for n, group in enumerate(groups))
    main = "\n".join(
        f'<h2 id="g{number}">{literal(group)}</h2>' + "\n".join(_entry(one) for one in listings if one.group == group)
        for number, group in enumerate(groups)
    )
    count = f"{len(listings)} report{'s' * (len(listings) > 1)} in this folder"
    header = f'<header><h1>Assay reports</h1><p class="byline">{count}</p></header>'
    parts = {"header": header, "contents": contents, "main": main, "end": SIGNATURE}
    return shell(title="Assay reports", language="en", styles=[STYLE], scripts=(), **parts)


def _entry(listing: Listing) -> str:
    (_, main), *others = listing.links.items()
    links = [f'<a href="{address}">{name}</a>' for name, address in others]
    details = " · ".join([listing.written.isoformat(), *map(literal, listing.facts), *links])
    new = f"<p>New: {literal('; '.join(listing.new))}</p>" if listing.new else ""
    kept = " · ".join(f'<a href="{address}">{literal(label)}</a>' for address, label in listing.versions.items())
    versions = f'<p class="small">Other versions: {kept}</p>' if kept else ""
    heading = f'<h3><a href="{main}">{literal(listing.title)}</a></h3>'
    return f'<article>{heading}{new}<p class="small">{details}</p>{versions}</article>'
