"""The modelling code in a model's own repo, as text. None of it is run."""

import re
from itertools import pairwise
from pathlib import PurePosixPath

from assay.context import Context
from assay.documents.model import Document, Passage, Section
from assay.documents.text import decode
from assay.evidence.dossier import Holding
from assay.release.repos import Repo
from assay.sources import hub
from assay.sources.addresses import HUB
from assay.sources.code import codebase_of
from assay.sources.codebase import Codebase
from assay.sources.local import read_file
from assay.sources.source import keep_source
from assay.threads import in_parallel

MOST_FILES = 8
_MODELLING_FILE = re.compile(r"(?:^|/)(?:modell?ing[\w-]*|model|configuration[\w-]*)\.py$")
_DEFINITION = re.compile(r"( {4})?(?:class|def) (\w+)")


def modelling_code(context: Context, repo: Repo) -> Codebase | None:
    paths = sorted(filter(_MODELLING_FILE.search, repo.files), key=lambda path: (path.count("/"), path))[:MOST_FILES]
    if not any("model" in path.rpartition("/")[2] for path in paths):
        return None

    def content(path: str) -> bytes:
        if repo.folder:
            return read_file(repo.folder / path)
        return hub.fetch_file(context.fetcher, repo.id, repo.revision, path).content

    files = dict(zip(paths, in_parallel(content, paths), strict=True))
    url = None if repo.folder else f"{HUB}/{repo.id}"
    return codebase_of(context.settings, files, name=repo.id, url=url, revision=repo.revision)


def modelling_holdings(context: Context, repo: Repo) -> list[Holding]:
    """Each file, with a section for each class or function and a passage for each method."""
    codebase = modelling_code(context, repo)
    return [_holding(context, codebase, path) for path in sorted(codebase.files())] if codebase else []


def _holding(context: Context, codebase: Codebase, path: str) -> Holding:
    content = codebase.read(path)
    source = keep_source(
        context.store,
        content,
        url=codebase.permalink(path) or f"file:{path}",
        form="code",
        title=f"{codebase.name}: {path}",
        revision=codebase.revision,
    )
    alias = "-".join(["repo", *PurePosixPath(path).with_suffix("").parts]).replace(".", "-")
    return Holding(alias=alias, role="code", source=source, document=_document(decode(content)))


def _document(text: str) -> Document:
    lines, document = text.split("\n"), Document()
    starts = {number: found for number, line in enumerate(lines) if (found := _DEFINITION.match(line))}
    for start, end in pairwise([*starts, len(lines)]):
        is_method, name = starts[start].groups()
        if not is_method or not document.sections:
            document.sections.append(Section(id=f"s{len(document.sections) + 1}", title=name))
        document.passages.append(
            Passage(
                id=f"L{start + 1}-{end}",
                kind="code",
                text="\n".join(lines[start:end]).rstrip(),
                section=document.sections[-1].id,
                order=start,
                line=start + 1,
            )
        )
    return document
