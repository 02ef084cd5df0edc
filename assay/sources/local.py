"""Files and folders on this machine. Links that leave a folder are not followed."""

import hashlib
import io
import re
import tarfile
from collections.abc import Iterator
from pathlib import Path

from assay.errors import NotFoundError, UnreadableError
from assay.sources.addresses import HUB_HOST
from assay.sources.http import LARGEST_DOWNLOAD
from assay.sources.privacy import Private
from assay.sources.source import Form, Source, keep_source
from assay.store.database import Store

MOST_FILES = 20_000
_LATEX_TEXT = (".tex", ".bib", ".bbl", ".sty", ".cls")
_LATEX_PICTURES = (".png", ".jpg", ".jpeg", ".pdf")
_LATEX_START = re.compile(rb"^[^%\n]*\\document(?:class|style)\s*[\[{]", re.M)
_LATEX_NEEDS = re.compile(
    rb"\\(?:input|include|subfile|usepackage|bibliography|addbibresource)(?:\[.*?\])?\s*\{(.+?)\}"
)
_HTML_START = re.compile(rb"\s*(?:<\?xml[^>]*>\s*|<!--.*?-->\s*)*<(?:!doctype html|html|head|body)", re.I | re.S)
_FORMS: dict[str, Form] = {
    ".tex": "latex", ".md": "markdown", ".markdown": "markdown", ".html": "html", ".htm": "html",
    ".json": "json", ".yaml": "yaml", ".yml": "yaml", ".txt": "text", ".pdf": "pdf", ".csv": "csv", ".tsv": "csv",
}  # fmt: skip


def sniff_form(content: bytes, name: str = "", content_type: str = "") -> Form:
    """By the bytes first, since hosts and file names often mislabel them."""
    named = _FORMS.get(Path(name).suffix.lower())
    if b"%PDF-" in content[:1024] and (named in (None, "pdf") or content.startswith(b"%PDF-")):
        return "pdf"
    if content.startswith((b"\x1f\x8b", b"PK\x03\x04")) or content[257:262] == b"ustar":
        return "latex"
    is_page = _HTML_START.match(content[:4096].removeprefix(b"\xef\xbb\xbf")) or "html" in content_type
    if named == "html" or (is_page and named is None):
        return "arxiv-html" if b"ltx_document" in content else "html"
    return named or ("latex" if _LATEX_START.search(content[:20_000]) else "text")


def local_path(typed: str) -> Path | None:
    try:
        path = Path(typed.removeprefix("file://")).expanduser()
        return path.absolute() if typed and path.exists() else None
    except (OSError, RuntimeError, ValueError):
        return None


def read_file(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise NotFoundError(f"There is no file {path}. Check the path.")
        if path.stat().st_size > LARGEST_DOWNLOAD:
            raise UnreadableError(f"{path.name} is larger than the limit of {LARGEST_DOWNLOAD // 2**20} MiB.")
        return path.read_bytes()
    except OSError as error:
        raise UnreadableError(f"Cannot read {path}: {error.strerror}.") from None


def keep_file(store: Store, path: Path) -> Source:
    """A file, a .tex file with what it includes, or a folder that holds a LaTeX project or one PDF."""
    if path.is_dir():
        return _keep_folder(store, path)
    content = read_with_includes(path)
    if not content.strip():
        raise UnreadableError(f"{path.name} is empty.")
    return keep_source(store, content, url=f"file:{path.name}", form=sniff_form(content, path.name))


def read_with_includes(path: Path) -> bytes:
    """A .tex file that needs others comes as an archive of them all."""
    content = read_file(path)
    if path.suffix.lower() == ".tex" and len(needed := _needed_by(path.resolve())) > 1:
        return _archive(path.resolve().parent, needed)
    return content


def files_in(folder: Path, within: Path | None = None) -> list[Path]:
    """Regular files, in order, without hidden ones. A link counts only if it stays inside `within`, or the folder."""
    root = (within or folder).resolve()
    found: list[Path] = []
    for count, path in enumerate(_walk(folder)):
        if count >= MOST_FILES:
            raise UnreadableError(f"{folder} holds more than {MOST_FILES:,} files. Give a narrower folder.")
        if path.is_file() and _is_open_in(root, path.resolve()):
            found.append(path)
    return found


def folder_privacy(name: str, folder: Path) -> Private:
    """A model folder is private. If it is as the Hub sent it, the Hub is its own host."""
    texts = [path for path in (folder / "README.md", folder / "config.json") if path.is_file()]
    is_snapshot = folder.parent.name == "snapshots" and folder.parents[1].name.startswith("models--")
    return Private(name, HUB_HOST if is_snapshot or (texts and all(map(_is_as_downloaded, texts))) else None)


def _is_as_downloaded(path: Path) -> bool:
    """`hf download --local-dir` notes each small file's git hash."""
    try:
        noted = (path.parent / ".cache" / "huggingface" / "download" / f"{path.name}.metadata").read_bytes().split()
        content = path.read_bytes()
    except OSError:
        return False
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content)).hexdigest().encode() in noted


def _walk(folder: Path) -> Iterator[Path]:
    try:
        entries = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as error:
        raise UnreadableError(f"Cannot read {folder}: {error.strerror}.") from None
    for path in entries:
        yield path
        if path.is_dir() and not path.is_symlink():
            yield from _walk(path)


def _keep_folder(store: Store, folder: Path) -> Source:
    files = [path for path in files_in(folder) if path.suffix.lower() in _LATEX_TEXT + _LATEX_PICTURES]
    if any(path.suffix.lower() == ".tex" for path in files):
        return keep_source(store, _archive(folder, files), url=f"file:{folder.resolve().name}", form="latex")
    pdfs = [path for path in files if path.suffix.lower() == ".pdf"]
    if len(pdfs) != 1:
        raise UnreadableError(f"{folder} holds no .tex file and {len(pdfs)} PDFs. Give the paper's own file.")
    return keep_file(store, pdfs[0])


def _needed_by(main: Path) -> list[Path]:
    """Only these are taken, because a lone .tex file may stand in a folder full of other things."""
    needed = [main]
    for path in needed:
        lists = (match.decode("utf-8", "replace") for match in _LATEX_NEEDS.findall(read_file(path)))
        for name in [*(name.strip() for names in lists for name in names.split(",")), f"{main.stem}.bbl"]:
            for suffix in ("", *_LATEX_TEXT):
                found = local_path(str(main.parent / f"{name}{suffix}"))
                found = found and found.resolve()
                if found and _is_open_in(main.parent, found) and found not in needed:
                    needed.append(found)
    return needed


def _is_open_in(folder: Path, path: Path) -> bool:
    """Whether a resolved path is a file inside the folder, and not a hidden one such as `.env` or `.git/config`."""
    inside = path.is_file() and path.is_relative_to(folder)
    return inside and not any(part.startswith(".") for part in path.relative_to(folder).parts)


def _archive(root: Path, files: list[Path]) -> bytes:
    """Without times or owners, so that the same files give the same hash."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for path in sorted(files):
            content = read_file(path)
            entry = tarfile.TarInfo(path.relative_to(root).as_posix())
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
            if packed.tell() > LARGEST_DOWNLOAD:
                raise UnreadableError(f"{root} holds more than the limit of {LARGEST_DOWNLOAD // 2**20} MiB.")
    return packed.getvalue()
