"""Adds the deep dive's main findings to a release report, from `--code` or from the model's own modelling files."""

from assay.deepdive.summary import code_findings
from assay.errors import NotFoundError, UnreadableError
from assay.release.analysis.modelling import modelling_code
from assay.release.options import Mode
from assay.release.run import ReleaseRun
from assay.release.stages import CodeReading


def read_code(run: ReleaseRun) -> CodeReading:
    dossier = run.dossier
    described = [*dossier.about(dossier.model_id, "paper"), *dossier.about(dossier.model_id, "card")]
    focus = [t.name for t in sorted(run.notes.new, key=lambda technique: technique.area != "architecture")]
    try:
        is_deep = run.options.mode.includes(Mode.DEEP)
        code = run.options.code or (modelling_code(run.context, run.scope.release) if is_deep else None)
        if not code or not described:
            return CodeReading()
        found = code_findings(run.context, described[0], code, focus)
    except (NotFoundError, UnreadableError) as error:
        return CodeReading(remark=f"The code was not compared with the paper. {error}")
    return CodeReading(**dict(found))
