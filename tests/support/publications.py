"""Small reports for the publisher."""

from assay.reports.publisher import Publication
from assay.reports.record import Edition


def publication(files, *, no_llm=False, kind="written", **edition):
    """The first file is the main one, and run.json is volatile."""
    return Publication(next(iter(files)), files, Edition(kind=kind, **edition), no_llm, volatile=["run.json"])


def contents(folder):
    """The files of the report in `folder`, and the user's."""
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {p.as_posix(): (folder / p).read_bytes() for p in paths if not {".assay", "versions"} & set(p.parts)}


def forget_record(folder):
    """Leaves the folder as the first release of Assay wrote it: with a list of its files, and nothing more."""
    (folder / ".assay" / "record.json").unlink()
