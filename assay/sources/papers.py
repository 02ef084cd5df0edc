"""A paper's bytes, from an arXiv id, a link or a local path."""

import html
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from urllib.parse import urljoin, urlsplit

from assay.errors import AssayError, FetchError, NotFoundError, UnreadableError, UsageError
from assay.settings import PaperForm
from assay.sources import arxiv, github
from assay.sources.http import DAY, Fetched, Fetcher, RefusedError
from assay.sources.local import keep_file, local_path, sniff_form
from assay.sources.source import Source

_ARXIV_ROUTES: dict[PaperForm, str] = {"latex": "src", "html": "html", "pdf": "pdf"}
_SCHEMELESS = re.compile(r"(?:[a-z0-9-]+\.)+[a-z]{2,}/", re.I)
# Pages about a file, and the file itself.
_FILE_BEHIND = (
    (
        re.compile(r"^https?://(?:www\.)?(?:huggingface|hf)\.co/(.+?)/(?:blob|raw)/"),
        r"https://huggingface.co/\1/resolve/",
    ),
    (re.compile(r"^(https?://openreview\.net)/forum\?"), r"\1/pdf?"),
)
_PDF_META = re.compile(rb"<meta\b[^>]*\bcitation_pdf_url\b[^>]*>", re.I)
_CONTENT = re.compile(rb"""content\s*=\s*["']?([^"'\s>]+)""", re.I)
_MISSES = (NotFoundError, FetchError, UnreadableError)


def fetch_paper(
    fetcher: Fetcher,
    typed: str,
    *,
    forms: Sequence[PaperForm] | None = None,
    record: arxiv.Record | None = None,
    trusted: bool = True,
) -> Iterator[Source | AssayError]:
    """Each form of the paper in turn, or why it could not be had. A form is fetched only when it is reached.

    What is not `trusted` came from a source, not from the user, and can name neither a file nor a private address.
    """
    text = typed.strip().strip("\"'<>")
    path, found = local_path(text) if trusted else None, arxiv.parse_arxiv_id(text)
    if path and not (found and path.is_dir()):
        source = keep_file(fetcher.store, path)
        fetcher.guard.hold(source.privacy)
        yield source
    elif found:
        yield from _from_arxiv(fetcher, found, forms or fetcher.settings.paper_forms, record)
    elif text.lower().startswith(("http://", "https://")) or _SCHEMELESS.match(text):
        yield from _from_web(fetcher, text if "://" in text else f"https://{text}", trusted)
    else:
        raise UsageError(f"{typed[:200]!r} is not an arXiv id, a link or a file that exists. Check it.")


def _from_arxiv(
    fetcher: Fetcher, asked: arxiv.ArxivId, forms: Sequence[PaperForm], record: arxiv.Record | None
) -> Iterator[Source | AssayError]:
    if record is None:
        with suppress(FetchError):  # the files are often served while the catalogue is not
            record = arxiv.resolve(fetcher, [asked.id]).get(asked.id)
    latest = record.version if record else None
    versions = [asked.version or latest]
    if latest and latest > 1 and not asked.version:
        versions.append(latest - 1)  # a withdrawal is a version without files
    for version in versions:
        absent = True
        for found in _arxiv_forms(fetcher, asked.id, version, forms, record):
            absent = absent and isinstance(found, RefusedError) and found.status == 404
            if isinstance(found, Source) and version != versions[0]:
                found = found.model_copy(update={"withdrawn_in": f"v{latest}"})
            yield found
        if not absent or "pdf" not in forms:  # only the PDF is sure to exist for a version that stands
            return


def _arxiv_forms(
    fetcher: Fetcher, arxiv_id: str, version: int | None, forms: Sequence[PaperForm], record: arxiv.Record | None
) -> Iterator[Source | AssayError]:
    revision = f"v{version}" if version else ""
    known = record.model_dump(include={"title", "authors", "published"}) if record else {}
    fields = known | {"url": arxiv.abstract_url(arxiv_id), "arxiv_id": arxiv_id, "revision": revision or None}
    pdf: Fetched | None = None
    for form in forms:
        try:
            url = f"https://export.arxiv.org/{_ARXIV_ROUTES[form]}/{arxiv_id}{revision}"
            if form == "pdf" and pdf:
                fetched = pdf
            else:  # an address without a version leads to the latest, which may change
                fetched = fetcher.get(url, immutable=bool(version), max_age=DAY, sound=_SOUND[form])
        except _MISSES as error:
            yield error
            continue
        if form == "latex" and fetched.content.startswith(b"%PDF-"):
            pdf = fetched
            yield NotFoundError("Its authors submitted no LaTeX.")
        else:
            yield fetcher.keep(fetched, "arxiv-html" if form == "html" else form, **fields)


def _is_no_page(content: bytes) -> bool:
    """A notice or a robot check sent with status 200 must not be kept for ever as the paper."""
    return sniff_form(content) != "html"


_SOUND = {"latex": _is_no_page, "html": None, "pdf": _is_no_page}


def _from_web(fetcher: Fetcher, url: str, trusted: bool) -> Iterator[Source | AssayError]:
    fetched, private = _download(fetcher, url, trusted)
    form = sniff_form(fetched.content, url.partition("?")[0].partition("#")[0], fetched.headers.get("content-type", ""))
    page = fetcher.keep(fetched, form, private=private)
    fetcher.guard.hold(page.privacy)
    if form == "html" and (meta := _PDF_META.search(fetched.content)) and (link := _CONTENT.search(meta[0])):
        try:  # a publisher's landing page names the paper's PDF
            target = urljoin(url, html.unescape(link[1].decode("utf-8", "replace")))
            same_host = urlsplit(target).netloc == urlsplit(url).netloc
            fetched, private = _download(fetcher.about(page), target, trusted and same_host)
            pdf = fetcher.keep(fetched, "pdf", private=private)
            fetcher.guard.hold(pdf.privacy)
            yield pdf
        except ValueError:
            yield UnreadableError("The page's link to its PDF is not a web address.")
        except _MISSES as error:
            yield error
    yield page


def _download(fetcher: Fetcher, url: str, trusted: bool) -> tuple[Fetched, bool]:
    """The file behind a link, and whether it is private. Outside arXiv, a paper may be revised in place."""
    max_age = timedelta(0) if trusted else DAY  # the user may have just changed their own draft
    if place := github.parse_github_link(url):
        place = place if place.path else place.at("README.md")
        return github.fetch_file(fetcher, place, max_age=max_age), not fetcher.is_public(place.raw_url)
    address = url
    for page, file in _FILE_BEHIND:
        address = page.sub(file, address)
    # A sign-in page or a robot check may since have given way.
    fetched = fetcher.get(address, max_age=max_age, trusted=trusted, reusable=_is_no_page)
    return replace(fetched, url=url), not fetcher.is_public(address)
