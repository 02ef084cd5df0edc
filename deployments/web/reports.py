"""The list of reports, and each report with its versions and annotations."""

from mimetypes import guess_type
from pathlib import Path
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field, ValidationError

from assay.errors import NotFoundError
from assay.library.catalogue import Filters, filter_choices, list_reports
from assay.render.annotations import Annotation, with_changes
from assay.render.folder import locked, published, write_files
from assay.reports.versions import VERSIONS, earlier_versions
from assay.store.database import Store
from assay.store.reports import stored_report
from deployments.web.site import SANDBOX, OpenStore, page

router = APIRouter()
PAGE_SIZE = 50


class Changes(BaseModel):
    """Only what one tab changed, so that two readers do not undo each other."""

    written: list[Annotation] = Field(max_length=1000)
    removed: list[str] = Field(max_length=1000)


@router.get("/")
def report_list(request: Request, store: OpenStore, start: Annotated[int, Query(ge=0, le=10**9)] = 0) -> Response:
    given = {name: value for name, value in request.query_params.items() if value and name in Filters.model_fields}
    try:
        filters = Filters.model_validate(given)
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from None
    found = list_reports(store, filters, limit=PAGE_SIZE, offset=start)
    older = f"/?{urlencode(given | {'start': start + PAGE_SIZE})}" if start + PAGE_SIZE < found.total else ""
    return page("reports", found=found, given=given, choices=filter_choices(store), older=older)


@router.get("/reports/{run_id}")
def report(run_id: str, store: OpenStore, version: str = "") -> Response:
    title, folder = _located(store, run_id, version)
    names = [name for name in published(folder) if "/" not in name and (folder / name).is_file()]
    html, pdf, text = (next((n for n in sorted(names) if n.endswith(end)), "") for end in (".html", ".pdf", ".md"))
    return page(
        "report",
        title=title,
        address=f"/reports/{run_id}",
        query=f"?{urlencode({'version': version})}" if version else "",
        shown=html or next((name for name in names if name == "research_report.md"), text),
        pdf=pdf,
        version=folder.name if folder.parent.name == VERSIONS else "",
        versions=earlier_versions(_home(folder)),
    )


@router.get("/reports/{run_id}/files/{name:path}")
def report_file(run_id: str, name: str, store: OpenStore, version: str = "") -> Response:
    content = _own_file(_located(store, run_id, version)[1], name).read_bytes()
    kind = guess_type(name)[0]
    if kind == "application/pdf":  # a browser shows no PDF in a sandbox
        return Response(content, media_type=kind)
    kind = kind if kind in ("text/html", "image/png", "image/svg+xml", "application/json") else "text/plain"
    return Response(content, media_type=kind, headers={"Content-Security-Policy": SANDBOX, "Cache-Control": "no-cache"})


@router.post("/reports/{run_id}/files/{name:path}")
def annotate(run_id: str, name: str, changes: Changes, store: OpenStore, version: str = "") -> Response:
    folder = _located(store, run_id, version)[1]
    with locked(folder):
        before = _own_file(folder, name).read_bytes()
        after = with_changes(before, changes.written, changes.removed)
        write_files(folder, {name: after}, keep=published(folder), expected={name: before})
    return Response(status_code=204)


def _located(store: Store, run_id: str, version: str) -> tuple[str, Path]:
    if (row := stored_report(store, run_id)) is None:
        raise NotFoundError("That run has no report. It may still be at work, or a later run may have replaced it.")
    folder = Path(row.folder)
    if version:
        kept = {each.folder.name: each.folder for each in earlier_versions(_home(folder))}
        if version not in kept:
            raise NotFoundError("That report has no such version.")
        folder = kept[version]
    if not published(folder):
        raise NotFoundError(f"The report is no longer in {folder}. Move it back, or research it again.")
    return row.title, folder


def _home(folder: Path) -> Path:
    return folder.parents[1] if folder.parent.name == VERSIONS else folder


def _own_file(folder: Path, name: str) -> Path:
    """Only what Assay wrote there: the folder may also hold the user's own files."""
    if name not in published(folder) or not (folder / name).is_file():
        raise NotFoundError("That report has no such file.")
    return folder / name
