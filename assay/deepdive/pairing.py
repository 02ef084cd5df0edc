"""Which paper and which code: finding either from the other, whose the code is, and whether their versions match."""

import re

from pydantic import BaseModel

from assay.deepdive.code.repository import Repository
from assay.deepdive.model import Origin, Span
from assay.deepdive.paper import Paper
from assay.deepdive.words import squeezed
from assay.documents.bibtex import bibtex_entries
from assay.documents.papers import load_paper
from assay.documents.pictures import with_lettering
from assay.errors import AssayError, NotFoundError, UsageError
from assay.evidence.dossier import Holding
from assay.sources.arxiv import arxiv_ids_in
from assay.sources.code import open_code
from assay.sources.codebase import Codebase
from assay.sources.http import DAY, Fetcher, is_json

DAYS_APART = 180
NEARBY = 160
REPOSITORY = re.compile(r"\b(?:github\.com|gitlab\.com|bitbucket\.org)/\s?[\w-]+/\s?[\w.-]*\w", re.I)
OFFERED = re.compile(
    r"\b(?:we|our)\b.{0,60}\b(?:releas|open.sourc|provid|code|implementation)"
    r"|\b(?:code|models?|implementation|checkpoints?)\b.{0,80}\b(?:available|released|found)|\bcode\s*:",
    re.I | re.S,
)
BORROWED = re.compile(r"\b(?:we use|using|based on|built? (?:up)?on|adapted from|taken from|baseline)\b[^.]*$", re.I)


class Pairing(BaseModel):
    paper: Holding
    code: Codebase
    origin: Origin
    origin_reason: str
    origin_lines: Span | None = None
    """The README's paragraph, if the reason quotes it."""
    mismatch: str = ""
    """How the code's date or version differs from the paper's, if it does."""


def pair(fetcher: Fetcher, paper: str | None, code: str | None) -> Pairing:
    codebase = open_code(fetcher.unrestricted, code) if code else None
    if paper:
        source, document = load_paper(fetcher.unrestricted, paper)
    elif codebase:
        source, document = load_paper(fetcher, _cited_paper(Repository(codebase)), trusted=False)
    else:
        raise UsageError("Give a paper, --code, or both.")
    holding = Holding(alias=source.arxiv_id or "paper", role="paper", source=source, document=document)
    read = Paper(holding)
    drawn = [figure for figure in document.figures if read.id_of(figure.id) in read.diagrams]
    holding = holding.model_copy(update={"document": with_lettering(fetcher.store, source, document, drawn)})
    # With no --code, the user asks for the repository that the paper cites by its address.
    codebase = codebase or _first_that_opens(
        fetcher.unrestricted, offered_repositories(read) or _listed_repositories(fetcher, read)
    )
    readme = Repository(codebase).readme
    origin, reason = origin_of(read, codebase, readme)
    return Pairing(
        paper=holding, code=codebase, origin=origin, origin_reason=reason, mismatch=_mismatch(read, codebase, readme)
    )


def offered_repositories(paper: Paper) -> list[str]:
    """The repositories that the paper offers as its own, not those that it merely uses. The likeliest is first."""
    names, scores = [squeezed(name) for name in paper.names], dict[str, int]()
    front = [*paper.abstract, *(item for item in paper.parts[:6] if not paper.section_of(item))]
    texts = [(item.text, item in front) for item in paper.parts]
    texts += [(link.url, link.section is None) for link in paper.document.links]
    for text, is_front in texts:
        for found in REPOSITORY.finditer(text):
            url, before = "https://" + found[0].replace(" ", "").removesuffix(".git"), text[: found.start()][-NEARBY:]
            named = any(name in squeezed(url.rpartition("/")[2]) for name in names)
            score = 2 * bool(OFFERED.search(before)) + 2 * is_front + 2 * named - 3 * bool(BORROWED.search(before))
            scores[url] = max(scores.get(url, score), score)
    return sorted((url for url, score in scores.items() if score >= 2), key=lambda url: -scores[url])


def _listed_repositories(fetcher: Fetcher, paper: Paper) -> list[str]:
    """The Hub's page for a paper may name its repository."""
    if not (arxiv_id := paper.holding.source.arxiv_id):
        return []
    try:
        page = fetcher.get(f"https://huggingface.co/api/papers/{arxiv_id}", max_age=DAY, sound=is_json).json()
    except NotFoundError:
        return []
    found = REPOSITORY.search(str(page.get("githubRepo"))) if isinstance(page, dict) else None
    return [f"https://{found[0]}"] if found else []


def _first_that_opens(fetcher: Fetcher, urls: list[str]) -> Codebase:
    failure: AssayError = NotFoundError("The paper links no code of its own. Name a folder or a git URL with --code.")
    for url in urls[:3]:
        try:
            return open_code(fetcher, url)
        except NotFoundError as error:
            failure = NotFoundError(f"The paper's code cannot be had. {error} Or name other code with --code.")
    raise failure


def _cited_paper(repository: Repository) -> str:
    """What the repository asks to be cited for, or else the first paper that its README links."""
    citation = "\n".join(repository.outline("CITATION.cff").lines) if "CITATION.cff" in repository else ""
    for text in (citation, *bibtex_entries(repository.readme), repository.readme):
        if found := list(arxiv_ids_in(text)):
            return found[0]
    raise NotFoundError(f"The README of {repository.codebase.name} links no arXiv paper. Name the paper too.")


def origin_of(paper: Paper, code: Codebase, readme: str) -> tuple[Origin, str]:
    """By address alone, with the reason. Another address proves nothing, since repositories move."""
    offered = offered_repositories(paper)
    if own := next((url for url in offered if is_at(url, code, readme)), None):
        return "authors", f"The paper's own repository is {own}."
    if offered:
        return "unknown", f"The paper offers {offered[0]}, and no address ties this code to that."
    return "unknown", "The paper gives no address for its code."


def is_at(url: str, code: Codebase, readme: str) -> bool:
    """Whether an address is the code's own, or the home page of the package that it was installed from."""
    homepages = re.findall(r"^(?:Home-page|Project-URL):.*", readme, re.M)[:1]
    own = REPOSITORY.findall(" ".join([code.url or "", *homepages]).lower())
    return url.lower().removeprefix("https://").removesuffix(".git") in (found.removesuffix(".git") for found in own)


def _mismatch(paper: Paper, code: Codebase, readme: str) -> str:
    source = paper.holding.source
    cited = re.search(rf"{re.escape(source.arxiv_id)}(v\d+)", readme) if source.arxiv_id else None
    if cited and source.revision and not source.revision.endswith(cited[1]):
        return f"The README cites {cited[1]} of the paper, and the version read is {source.revision}."
    if code.committed and source.published and abs(days := (code.committed - source.published).days) > DAYS_APART:
        gap = f"{abs(days) // 30} months {'after' if days > 0 else 'before'}"
        return f"The commit is dated {code.committed}, {gap} the paper ({source.published})."
    return ""
