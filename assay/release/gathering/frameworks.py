"""What the serving frameworks say about the release: vLLM, SGLang and Transformers."""

import re
from functools import partial
from itertools import takewhile
from urllib.parse import urljoin, urlsplit

from assay.context import Context
from assay.documents.model import Document
from assay.documents.reader import read_bytes
from assay.evidence.dossier import Dossier
from assay.release.gathering.identity import names_release
from assay.release.gathering.model import LARGEST_PAGE, Gathered, absent, gather, hold
from assay.release.repos import Repo
from assay.release.scope import Scope
from assay.sources import github
from assay.sources.http import DAY, Fetched, Fetcher, RefusedError
from assay.sources.local import sniff_form
from assay.sources.model_names import parse_name

RECIPES = github.GitHubPath("vllm-project", "recipes", "main", "models")
VLLM_MODELS = "https://docs.vllm.ai/en/latest/models/supported_models/"
SGLANG_INDEX = "https://docs.sglang.io/llms.txt"
TRANSFORMERS_PAGES = "https://huggingface.co/docs/transformers/main/en/model_doc"
_CLASS_REFERENCE = re.compile(r"\w+Config\b")


def framework_docs(context: Context, scope: Scope, dossier: Dossier) -> Gathered:
    finders = {
        "The vLLM recipe": _vllm_recipe,
        "vLLM's list of supported models": _vllm_support,
        "The SGLang documentation": _sglang,
        "The Transformers documentation": _transformers,
    }
    fetcher = context.fetcher.about(scope.release)
    return gather({what: partial(find, fetcher, scope.release) for what, find in finders.items()})


def _vllm_recipe(fetcher: Fetcher, repo: Repo) -> Gathered:
    fetched = _recipe_file(fetcher, repo)
    if fetched is None:
        return absent(f"vLLM has no recipe for {repo.id}.")
    title = f"vLLM recipe for {repo.name}"
    return Gathered(holdings=[hold(fetcher, fetched, "yaml", "vllm", "docs", tier=2, title=title, authors=("vLLM",))])


def _recipe_file(fetcher: Fetcher, repo: Repo) -> Fetched | None:
    try:
        return github.fetch_file(fetcher, RECIPES.at(f"{RECIPES.path}/{repo.id}.yaml"))
    except RefusedError:
        place = RECIPES
    for name in (repo.organisation, f"{repo.name}.yaml"):  # the letter case may differ from the Hub's
        wanted = f"{place.path}/{name}".lower()
        found = [entry for entry in github.list_folder(fetcher, place) if entry.path.lower() == wanted]
        if not found:
            return None
        place = found[0]
    return github.fetch_file(fetcher, place)


def _vllm_support(fetcher: Fetcher, repo: Repo) -> Gathered:
    """The page lists hundreds of architectures, and only this one's rows are kept."""
    listed = repo.config_values.get("architectures")
    if not (isinstance(listed, list) and listed):
        return Gathered()
    fetched = fetcher.unrestricted.get(VLLM_MODELS, max_age=DAY, limit=LARGEST_PAGE)
    holding = hold(fetcher, fetched, "html", "vllm-models", "docs", tier=2, title="vLLM: supported models")
    named = re.compile(rf"\b{re.escape(str(listed[0]))}\b")
    tables = [
        table.model_copy(update={"rows": rows, "groups": [], "notes": []})
        for table in holding.document.tables
        if (rows := [row for row in table.rows if named.search(row[0])])
    ]
    if not tables:
        return absent(f"vLLM's list of supported models does not name {listed[0]}.")
    holding.document = Document(title=holding.document.title, sections=holding.document.sections, tables=tables)
    return Gathered(holdings=[holding])


def _sglang(fetcher: Fetcher, repo: Repo) -> Gathered:
    index = read_bytes(fetcher.get(SGLANG_INDEX, max_age=DAY, limit=LARGEST_PAGE).content, "markdown")
    ours = parse_name(repo.id)
    pages = [
        link
        for link in index.links
        if names_release(link.text, repo.id)
        and parse_name(link.text.replace("/", " ")).specialities == ours.specialities
        and urlsplit(urljoin(SGLANG_INDEX, link.url)).netloc == urlsplit(SGLANG_INDEX).netloc
    ]
    if not pages:
        return absent(f"SGLang's documentation has no page about {repo.name}.")
    page = min(pages, key=lambda link: len(set(parse_name(link.text).words) - set(ours.words)))
    fetched = fetcher.get(urljoin(SGLANG_INDEX, page.url), max_age=DAY, limit=LARGEST_PAGE)
    form = sniff_form(fetched.content, urlsplit(fetched.url).path, fetched.headers.get("content-type", ""))
    return Gathered(holdings=[hold(fetcher, fetched, form, "sglang", "docs", tier=2, title=f"SGLang: {page.text}")])


def _transformers(fetcher: Fetcher, repo: Repo) -> Gathered:
    model_type = str(repo.config_values.get("model_type") or "")
    if not re.fullmatch(r"[\w-]+", model_type):
        return absent("The config names no model type to look up in the Transformers documentation.")
    for slug in dict.fromkeys([model_type, model_type.replace("_", "-")]):
        try:
            fetched = fetcher.get(f"{TRANSFORMERS_PAGES}/{slug}", max_age=DAY, limit=LARGEST_PAGE)
        except RefusedError:
            continue
        holding = hold(fetcher, fetched, "html", "transformers", "docs", tier=2, title=f"Transformers: {model_type}")
        holding.document = _before_class_reference(holding.document)
        return Gathered(holdings=[holding])
    return absent(f"The Transformers documentation has no page for the model type {model_type}.")


def _before_class_reference(page: Document) -> Document:
    """The rest lists each class's arguments, whose defaults are some other checkpoint's values."""
    sections = list(takewhile(lambda section: not _CLASS_REFERENCE.match(section.title), page.sections))
    kept = {None, *(section.id for section in sections)}
    return Document(
        title=page.title,
        sections=sections,
        passages=[passage for passage in page.passages if passage.section in kept],
        tables=[table for table in page.tables if table.section in kept],
    )
