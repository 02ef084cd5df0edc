"""A paper's source files, unpacked in memory. No name in an archive ever reaches the file system."""

import io
import posixpath
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterable
from dataclasses import dataclass

from assay.documents.text import decode
from assay.errors import UnreadableError

MAX_UNPACKED_BYTES = 256 * 2**20
MAX_MEMBERS = 10_000

_IMAGE_ENDINGS = ("", ".pdf", ".png", ".jpg", ".jpeg", ".eps", ".svg", ".PDF", ".PNG", ".JPG")
_DOCUMENT_CLASS = re.compile(rb"^[^%\n]*\\document(?:class|style)\s*(?:\[[^\]]*\])?\s*(?:\{([^}]*))?", re.M)
_MAIN_PARTS = re.compile(rb"^[^%\n]*?\\(?:section|input|include|subfile|maketitle|bibliography)\b", re.M)
_ASIDE = re.compile(r"supp|rebuttal|appendix|template|sample|example|letter|response|old|backup", re.I)
_DECLARED_MAIN = re.compile(r'"filename"\s*:\s*"([^"]+)"[^{}]*"toplevel"|"toplevel"[^{}]*"filename"\s*:\s*"([^"]+)"')


@dataclass(frozen=True)
class Archive:
    files: dict[str, bytes]
    main: str

    def find(self, name: str, endings: Iterable[str], folders: Iterable[str] = ()) -> str | None:
        """The member that a name in the source means. A path that leaves the archive matches none."""
        base = posixpath.dirname(self.main)
        for folder in ("", *folders):
            for ending in endings:
                path = posixpath.normpath(posixpath.join(base, folder, name.strip().strip('"') + ending))
                if path in self.files:
                    return path
        return None

    def find_image(self, name: str, folders: Iterable[str]) -> str | None:
        return self.find(name, _IMAGE_ENDINGS, folders)

    def text(self, name: str) -> str:
        return decode(self.files[name])


def open_archive(content: bytes) -> Archive:
    """From a tarball, a zip file, one gzipped file or a bare .tex file."""
    try:
        files = _unpack(content)
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise UnreadableError(f"The LaTeX archive is damaged or cut short ({error}). Fetch it again.") from None
    return Archive(files, _main_file(files))


def _unpack(content: bytes) -> dict[str, bytes]:
    if content.startswith(b"\x1f\x8b"):
        inflater = zlib.decompressobj(wbits=31)
        content = inflater.decompress(content, MAX_UNPACKED_BYTES + 1)
        _within_limits(len(content), 0)
        if not inflater.eof:
            raise EOFError("it ends early")
    if content.startswith(b"%PDF-"):
        raise UnreadableError("The source is a PDF, not LaTeX.")
    if content.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(io.BytesIO(content)) as zipped:
            entries = zipped.infolist()
            _within_limits(sum(entry.file_size for entry in entries), len(entries))
            return {_name(e.filename): _unzip(zipped, e) for e in entries if _is_inside(e.filename) and not e.is_dir()}
    if content[257:262] != b"ustar":
        return {"main.tex": content}
    files, size = {}, 0
    with tarfile.open(fileobj=io.BytesIO(content), mode="r:") as tar:
        for count, member in enumerate(tar, 1):
            _within_limits(size := size + member.size, count)
            if member.isreg() and _is_inside(member.name) and (stream := tar.extractfile(member)):
                files[_name(member.name)] = stream.read()
    return files


def _unzip(zipped: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    """An entry may understate its size, and `zipfile` can stop at a size only while it inflates."""
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UnreadableError("The zip file uses an unusual compression. Unpack it and give the folder.")
    with zipped.open(entry) as stream:
        return stream.read(entry.file_size)


def _within_limits(size: int, members: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise UnreadableError(f"The LaTeX archive unpacks to over {MAX_UNPACKED_BYTES // 2**20} MB, the limit.")
    if members > MAX_MEMBERS:
        raise UnreadableError(f"The LaTeX archive holds over {MAX_MEMBERS:,} files, the limit.")


def _name(path: str) -> str:
    return posixpath.normpath(path.encode("utf-8", "replace").decode())


def _is_inside(path: str) -> bool:
    return not _name(path).startswith(("/", "../")) and not posixpath.basename(path).startswith("._")


def _main_file(files: dict[str, bytes]) -> str:
    declared = _DECLARED_MAIN.search(decode(files.get("00README.json", b"")))
    if declared and (name := declared[1] or declared[2]) in files:
        return name
    sources = [name for name in sorted(files) if name.lower().endswith((".tex", ".ltx", ".latex"))]
    if not sources:
        raise UnreadableError("The archive holds no LaTeX file.")

    def rank(name: str) -> tuple[bool, bool, bool, int]:
        opening = _DOCUMENT_CLASS.search(files[name])
        whole = opening is not None and opening[1] not in (b"standalone", b"subfiles")
        parts = len(_MAIN_PARTS.findall(files[name]))
        return whole, parts > 0, not _ASIDE.search(name), parts

    return max(sources, key=rank)
