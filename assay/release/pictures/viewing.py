"""Fetches the pictures that may hold scores, has them read, and puts what came of it into the dossier."""

from posixpath import normpath
from urllib.parse import unquote

from pydantic import BaseModel

from assay.context import Context
from assay.documents.model import Document, Figure, Table, Viewing
from assay.documents.pictures import address_of, draw_picture, side_by_side
from assay.errors import FetchError, ModelError, NotFoundError, UnreadableError
from assay.evidence.dossier import Dossier, Holding
from assay.evidence.scores import extract_scores
from assay.fallback import raise_unless_last_try
from assay.release.pictures.transcripts import read_twice, seeing_tiers
from assay.release.repos import Repo
from assay.sources.local import read_file
from assay.store.memo import put_blob

READ_FROM_PICTURE = "A model read these values from a picture, twice. Only those on which both readings agree are kept."


class Viewed(BaseModel):
    alias: str
    figure: str
    viewing: Viewing
    table: Table | None = None


class ViewedPictures(BaseModel):
    pictures: list[Viewed] = []

    def added_to(self, dossier: Dossier) -> Dossier:
        """What was read becomes a table of its source, so that it is labelled, checked and cited as any other is."""
        holdings = [
            holding.model_copy(update={"document": _with_viewings(holding.document, viewed)})
            if (viewed := {one.figure: one for one in self.pictures if one.alias == holding.alias})
            else holding
            for holding in dossier.holdings
        ]
        seen = Dossier(**(dict(dossier) | {"holdings": holdings}))
        return seen.extended(scores=extract_scores(seen)) if any(one.table for one in self.pictures) else seen


def view_picture(context: Context, repo: Repo, holding: Holding, figure: Figure) -> Viewed:
    """A picture that cannot be fetched or read is recorded as such, and never stops the run."""
    viewing = Viewing(state="unread", address=address_of(holding.source, figure.images[0]) if figure.images else "")
    viewed = Viewed(alias=holding.alias, figure=figure.id, viewing=viewing)
    try:
        png = _draw(context, repo, holding, figure)
    except (NotFoundError, FetchError, UnreadableError) as error:
        viewing.state, viewing.fault = "unfetched", str(error)
        return viewed
    viewing.png = put_blob(context.store, png)
    if context.gateway and seeing_tiers(context.gateway):
        try:
            agreed = read_twice(context.gateway, png)
        except ModelError as error:
            raise_unless_last_try(error)
            viewing.state, viewing.fault = "failed", str(error)
            return viewed
        viewed.table, viewing.disputed = agreed.table, agreed.disputed
        viewing.state = "read" if agreed.table else "disputed" if agreed.disputed else "no scores"
    return viewed


def _draw(context: Context, repo: Repo, holding: Holding, figure: Figure) -> bytes:
    if repo.folder and holding.role == "card":
        # Only a listed file is opened, so a card cannot name one outside its folder.
        paths = [path for name in figure.images if (path := normpath(unquote(name))) in repo.files]
        if paths:
            return side_by_side([read_file(repo.folder / path) for path in paths])
    return draw_picture(context.store, holding.source, figure, context.fetcher)


def _with_viewings(document: Document, viewed: dict[str, Viewed]) -> Document:
    figures, tables = [], list(document.tables)
    for figure in document.figures:
        found = viewed.get(figure.id)
        figures.append(figure.model_copy(update={"viewing": found.viewing}) if found else figure)
        if found and found.table:
            fields = figure.model_dump(include={"section", "order", "page", "line", "file"}) | {
                "id": f"t{len(tables) + 1}",
                "figure": figure.id,
                "label": f"{figure.label} (a picture)" if figure.label else "Picture",
                "caption": " ".join(filter(None, [figure.caption, found.table.caption])) or "Scores",
                "notes": [READ_FROM_PICTURE],
            }
            tables.append(found.table.model_copy(update=fields))
    return document.model_copy(update={"figures": figures, "tables": tables})
