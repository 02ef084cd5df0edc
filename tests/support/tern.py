"""An invented paper and its code. They differ in the gate's initialisation and in the length of the warm-up."""

import io
import tarfile
from pathlib import Path

from assay.deepdive.dive import Dive, DiveOptions
from assay.store.runs import start_run

FOLDER = Path(__file__).parent / "tern_files"
ARXIV_ID, TITLE = "2501.90010", "Tern: Gated Token Mixing for Small Encoders"
PAPER = (FOLDER / "paper.tex").read_text()
CODE = {
    path.relative_to(FOLDER / "code").as_posix().removesuffix(".txt"): path.read_text()
    for path in sorted((FOLDER / "code").rglob("*"))
    if path.is_file()
}


def write_files(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return root


def archive(files, links=None):
    """As GitHub packs a commit."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for name, text in files.items():
            member = tarfile.TarInfo(f"repo-commit/{name}")
            member.size = len(text.encode())
            tar.addfile(member, io.BytesIO(text.encode()))
        for name, target in (links or {}).items():
            member = tarfile.TarInfo(f"repo-commit/{name}")
            member.type, member.linkname = tarfile.SYMTYPE, target
            tar.addfile(member)
    return packed.getvalue()


def paired(context, run_id, paper, code, out):
    options = DiveOptions(paper=str(paper), code=str(code), out=out)
    start_run(context.store, run_id, Dive.kind, "Tern", options.model_dump(mode="json"))
    dive = Dive(context, run_id)
    dive.pair()
    return dive
