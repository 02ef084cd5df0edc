"""Adds the deep dive's main findings to a release report, from `--code` or from the model's own modelling files."""

import re

from pydantic import BaseModel

from assay.deepdive.summary import code_findings
from assay.errors import NotFoundError, UnreadableError
from assay.evidence.dossier import Holding
from assay.evidence.report import Block
from assay.llm.parallel import in_parallel
from assay.release.options import Mode
from assay.release.run import ReleaseRun
from assay.sources import hub
from assay.sources.addresses import HUB
from assay.sources.code import codebase_of
from assay.sources.codebase import Codebase
from assay.sources.local import read_file

MOST_FILES = 8
_MODELLING_FILE = re.compile(r"(?:^|/)(?:modell?ing[\w-]*|model|configuration[\w-]*)\.py$")


class CodeReading(BaseModel):
    holdings: list[Holding] = []
    blocks: list[Block] = []
    remark: str = ""


def read_code(run: ReleaseRun) -> CodeReading:
    dossier = run.dossier
    described = [*dossier.about(dossier.model_id, "paper"), *dossier.about(dossier.model_id, "card")]
    focus = [t.name for t in sorted(run.notes.new, key=lambda technique: technique.area != "architecture")]
    try:
        code = run.options.code or (_own_code(run) if run.options.mode.includes(Mode.DEEP) else None)
        if not code or not described:
            return CodeReading()
        holdings, blocks = code_findings(run.context, described[0], code, focus)
    except (NotFoundError, UnreadableError) as error:
        return CodeReading(remark=f"The code was not compared with the paper. {error}")
    return CodeReading(holdings=holdings, blocks=blocks)


def _own_code(run: ReleaseRun) -> Codebase | None:
    repo = run.scope.release
    paths = sorted(filter(_MODELLING_FILE.search, repo.files), key=lambda path: (path.count("/"), path))[:MOST_FILES]
    if not any("model" in path.rpartition("/")[2] for path in paths):
        return None

    def content(path: str) -> bytes:
        if repo.folder:
            return read_file(repo.folder / path)
        return hub.fetch_file(run.context.fetcher, repo.id, repo.revision, path).content

    files = dict(zip(paths, in_parallel(content, paths), strict=True))
    url = None if repo.folder else f"{HUB}/{repo.id}"
    return codebase_of(run.context.settings, files, name=repo.id, url=url, revision=repo.revision)
