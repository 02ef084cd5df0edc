"""The pages that span reports: search, compare, the ledger, ask, and the feed."""

from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response
from fastapi.responses import HTMLResponse

from assay.errors import UsageError
from assay.evidence.report import Report
from assay.library.answer_page import answer_report
from assay.library.ask import answer_question
from assay.library.compare import compare_models
from assay.library.compare_page import comparison_report
from assay.library.feed import atom_feed
from assay.library.ledger import read_ledger
from assay.library.spreadsheets import comparison_csv, ledger_csv
from assay.render.html import to_html
from assay.sources.model_ids import hub_ref
from assay.store.search import MARK, UNMARK, search
from deployments.web.site import SANDBOX, OpenContext, OpenStore, page

router = APIRouter()
MOST_ACCOUNTS = 300
Models = Annotated[list[str], Query(alias="model", default_factory=list)]


@router.get("/search")
def search_page(store: OpenStore, q: str = "") -> Response:
    hits = search(store, q) if q.strip() else []
    # Every second piece is a match. The template escapes each on its own.
    return page("search", q=q, hits=[(hit, hit.excerpt.replace(UNMARK, MARK).split(MARK)) for hit in hits])


@router.get("/ask")
def ask_page() -> Response:
    return page("ask")


@router.post("/ask")
def answer(context: OpenContext, question: Annotated[str, Form()] = "") -> Response:
    return _framed(answer_report(answer_question(context, question)))


@router.get("/compare")
def compare_page(models: Models) -> Response:
    return page("compare", models=_hub_models(models))


@router.get("/compare/report")
def comparison(context: OpenContext, models: Models) -> Response:
    return _framed(comparison_report(compare_models(context, _hub_models(models))))


@router.get("/compare.csv")
def comparison_sheet(context: OpenContext, models: Models) -> Response:
    return _sheet("comparison", comparison_csv(compare_models(context, _hub_models(models))))


@router.get("/ledger")
def ledger(store: OpenStore, model: str = "", benchmark: str = "", disputed: bool = False) -> Response:
    accounts = read_ledger(store, model, benchmark, only_disputed=disputed) if model or benchmark or disputed else None
    return page("ledger", accounts=accounts, most=MOST_ACCOUNTS, model=model, benchmark=benchmark, disputed=disputed)


@router.get("/ledger.csv")
def ledger_sheet(store: OpenStore, model: str = "", benchmark: str = "", disputed: bool = False) -> Response:
    return _sheet("ledger", ledger_csv(read_ledger(store, model, benchmark, only_disputed=disputed)))


@router.get("/feed.atom")
def feed(request: Request, store: OpenStore) -> Response:
    atom = atom_feed(store, str(request.url), lambda report: f"{request.base_url}reports/{report.run_id}")
    return Response(atom, media_type="application/atom+xml")


def _framed(report: Report) -> Response:
    return HTMLResponse(to_html(report).encode(errors="replace"), headers={"Content-Security-Policy": SANDBOX})


def _hub_models(typed: list[str]) -> list[str]:
    """The form takes Hub models only: a path on the server means nothing to a reader elsewhere."""
    names = [name for text in typed for name in text.replace(",", " ").split()]
    refs = {name: hub_ref(name) for name in names}
    if wrong := [name for name, ref in refs.items() if ref is None]:
        raise UsageError(f"“{wrong[0][:100]}” is no Hugging Face model. Give each as ORG/MODEL, or by its address.")
    return list(refs)


def _sheet(name: str, text: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}.csv"'}
    return Response(text.encode("utf-8-sig", "replace"), media_type="text/csv", headers=headers)
