"""What every page works with."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any

import httpx
from fastapi import Depends, Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from assay.context import Context, open_context
from assay.evidence.inline import printable
from assay.release.anatomy.wording import count_text
from assay.settings import Settings
from assay.store.database import Store

# A report quotes strangers' text, so it runs in an origin of its own and can send nothing anywhere.
SANDBOX = (
    "sandbox allow-scripts allow-popups allow-popups-to-escape-sandbox allow-downloads allow-modals; "
    "connect-src 'none'; form-action 'none'; frame-ancestors 'self'"
)


@dataclass(frozen=True)
class Site:
    credential: str
    settings: Callable[[], Settings]
    """Read for each request, since a block may have been changed."""
    prefect: Callable[[], httpx.Client]


def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


CurrentSite = Annotated[Site, Depends(_site)]


def _store(site: CurrentSite) -> Iterator[Store]:
    with closing(Store(site.settings().store_url)) as store:
        yield store


def _context(site: CurrentSite) -> Iterator[Context]:
    context = open_context(site.settings())
    with closing(context.store):
        yield context


OpenStore = Annotated[Store, Depends(_store)]
OpenContext = Annotated[Context, Depends(_context)]


def _day(time: datetime) -> str:
    return f"{time.astimezone():%Y-%m-%d %H:%M}"


_TEMPLATES = Environment(
    loader=PackageLoader("deployments.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    finalize=lambda value: printable(value) if type(value) is str else "" if value is None else value,
)
_TEMPLATES.filters |= {"day": _day, "count": count_text}


def page(template: str, status: int = 200, **values: Any) -> HTMLResponse:
    return HTMLResponse(_TEMPLATES.get_template(f"{template}.html").render(values), status)
