"""Checks what a run depends on, and says what to do about each thing that is wrong."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from typing import Literal

from pydantic import BaseModel
from sqlalchemy import func, select, text

from assay.errors import AssayError
from assay.llm import provider
from assay.llm.routing import HOW_TO_CONFIGURE, Route, Tier, routes_from
from assay.mail.smtp import account_from, connected
from assay.render.folder import check_writable
from assay.render.pdf import has_pango
from assay.settings import Settings
from assay.sources.addresses import HUB
from assay.sources.http import Fetcher, RefusedError
from assay.sources.search import search_provider
from assay.sources.tokens import hub_token
from assay.store.database import Store
from assay.store.tables import RunRow

Status = Literal["ok", "off", "warning", "failed"]
Outcome = tuple[Status, str]

MODEL_SECONDS = 60


class Diagnosis(BaseModel):
    check: str
    status: Status
    detail: str


def diagnose(check: str, test: Callable[[], Outcome]) -> Diagnosis:
    try:
        status, detail = test()
    except AssayError as error:
        status, detail = "failed", " ".join(str(error).split())
    return Diagnosis(check=check, status=status, detail=detail)


def examine(settings: Settings) -> Iterator[Diagnosis]:
    """Each model is asked for one word, which is the only way to know that its key works."""
    yield (store := diagnose("store", partial(_store, settings)))
    yield diagnose("reports folder", partial(_reports, settings))
    routes = routes_from(settings)
    for tier, route in (routes or {}).items():
        yield diagnose(f"{tier} model", partial(_model, tier, route))
    if routes is None:
        yield Diagnosis(check="models", status="off", detail=f"Runs write evidence reports. {HOW_TO_CONFIGURE}")
    if store.status == "ok":
        yield diagnose("Hugging Face", partial(_hub, settings))
    yield diagnose("web search", partial(_search, settings))
    yield diagnose("PDF engine", _pdf)
    yield diagnose("git", _git)
    yield diagnose("mail", partial(_mail, settings))


def _store(settings: Settings) -> Outcome:
    with closing(Store(settings.store_url)) as store, store.engine.connect() as connection:
        where = store.engine.url.set(query={}).render_as_string()
        if store.is_sqlite and (verdict := connection.execute(text("PRAGMA quick_check")).scalar()) != "ok":
            return "failed", f"{where} is damaged ({verdict}). Restore it, or move it away to start afresh."
        runs = connection.execute(select(func.count()).select_from(RunRow)).scalar_one()
    return "ok", f"{where}, {runs} run{'s' * (runs != 1)}"


def _reports(settings: Settings) -> Outcome:
    check_writable(settings.reports_folder)
    return "ok", str(settings.reports_folder)


def _model(tier: Tier, route: Route) -> Outcome:
    abilities = provider.abilities_of(route, tier)
    provider.complete(route, abilities, [{"role": "user", "content": "Reply with one word: OK"}], None, MODEL_SECONDS)
    answers = f"{route.model} answers, with a window of {abilities.window:,} tokens"
    if abilities.cost(1, 1) is None:
        name = f"ASSAY_{tier.upper()}"
        return "warning", f"{answers}. A budget needs its price: set {name}_INPUT_PRICE and {name}_OUTPUT_PRICE."
    return "ok", f"{answers}, at ${abilities.input_price:g} in and ${abilities.output_price:g} out a million"


def _hub(settings: Settings) -> Outcome:
    with closing(Store(settings.store_url)) as store:
        fetcher, refused = Fetcher(settings, store), None
        try:
            fetcher.get(f"{HUB}/api/models", params={"limit": 1})
        except RefusedError as refusal:
            refused = refusal.status
    has_token = bool(hub_token(settings))
    if fetcher.bad_tokens or (refused == 401 and has_token):
        return "failed", "The Hub did not accept HF_TOKEN, or the token of `hf auth login`. Renew it or unset it."
    if refused:
        return "warning", f"It answers, but refuses listings ({refused}), which the watcher needs."
    return "ok", "answers; " + ("a token is set" if has_token else "gated repos need HF_TOKEN or `hf auth login`")


def _search(settings: Settings) -> Outcome:
    name = search_provider(settings)
    return ("ok", f"{name}, not tried") if name else ("off", "Runs go on without it.")


def _pdf() -> Outcome:
    if has_pango():
        return "ok", "WeasyPrint"
    return "warning", "Pango is missing, so PDFs are set plainly by MuPDF. Install it for the full layout."


def _git() -> Outcome:
    found = shutil.which("git")
    return ("ok", found) if found else ("warning", "Without git, --code takes only folders and GitHub addresses.")


def _mail(settings: Settings) -> Outcome:
    if not (settings.smtp_host or settings.smtp_user):
        return "off", "For --email, set ASSAY_SMTP_HOST, ASSAY_SMTP_USER and ASSAY_SMTP_PASSWORD."
    account = account_from(settings)
    with connected(account):
        return "ok", f"{account} answers (security: {account.security}); mail comes from {account.sender}"
