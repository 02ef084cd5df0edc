"""What the user typed after `--code`, as a Codebase: a folder, or a git address pinned to one commit."""

import hashlib
import io
import re
import tarfile
import tempfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from assay.errors import NotFoundError, UnreadableError, UsageError
from assay.settings import Settings
from assay.sources import git
from assay.sources.addresses import WITH_SECRET, route, web_address
from assay.sources.codebase import LARGEST_FILE, WANTED, Codebase
from assay.sources.http import Fetcher, RefusedError, is_json
from assay.sources.privacy import Private
from assay.store.memo import fingerprint
from assay.threads import in_parallel

LARGEST_CODEBASE = 500 * 2**20
MOST_SINGLE_FILES = 1500
REMOTE = re.compile(
    r"(?:git\+)?(?P<server>(?:https?|ssh|git)://[^/]+/|file:///|\w[\w.-]*@[\w.-]+:|(?:www\.)?(?:github|gitlab)\.com/)"
    r"(?P<path>[^@#?\s]+?)(?:/(?:-/)?(?P<view>tree|blob|commit|releases/tag)/(?P<viewed>[^/#?]+)(?P<inside>/[^#?]*)?)?"
    r"/?(?:\?[^#]*)?(?:#readme|#L\d[-L\d]*|[@#](?P<revision>\S+))?"
)
REVISION = re.compile(r"\w[\w./+-]*")
COMMIT = re.compile(r"[0-9a-f]{40,64}")
Files = Iterable[tuple[str, bytes]]


@dataclass(frozen=True)
class Remote:
    address: str
    """For git."""
    host: str
    path: str
    revision: str = "HEAD"
    folder: str = ""

    @property
    def page(self) -> str | None:
        return f"https://{self.host}/{self.path}" if self.host else None

    @property
    def on_github(self) -> bool:
        return self.host == "github.com" and self.address.startswith("http")

    @property
    def api(self) -> str:
        return f"https://api.github.com/repos/{self.path}"


def parse_remote(typed: str) -> Remote | None:
    """Reads `URL`, `URL@REVISION`, `URL#REVISION` and the address of a page such as `URL/tree/REVISION/FOLDER`."""
    found = REMOTE.fullmatch(typed.strip())
    if not found:
        return None
    server = found["server"] if ":" in found["server"] else f"https://{found['server']}"
    host = re.sub(r"^\w+://|^[^/]*@", "", git.without_password(server)).strip("/:").removeprefix("www.").lower()
    revision = found["revision"] or found["viewed"] or "HEAD"
    inside = PurePosixPath(found["inside"] or "/")
    if not REVISION.fullmatch(revision) or ".." in revision or ".." in inside.parts:
        raise UsageError(f"{revision!r} is not a branch, tag or commit. Write --code URL@REVISION.")
    folder = (inside.parent if found["view"] == "blob" else inside).as_posix().strip("/")
    return Remote(server + found["path"], host, found["path"].removesuffix(".git"), revision, folder)


def settled(typed: str) -> str:
    """A folder made absolute, because workers run elsewhere; an address as it is."""
    folder = Path(typed).expanduser()
    if typed.strip() and folder.is_dir():
        return str(folder.resolve())
    if WITH_SECRET.search(typed):
        raise UsageError(
            "--code holds a password, which a run would record. Use GITHUB_TOKEN or git's credential helper."
        )
    if parse_remote(typed):
        return typed.strip()
    problem = "is a file" if folder.is_file() else "is neither a folder nor a git address"
    raise UsageError(f"--code {git.without_password(typed)!r} {problem}. Give the code's folder, or URL[@REVISION].")


def open_code(fetcher: Fetcher, typed: str) -> Codebase:
    codebase, remote = _open(fetcher, typed), parse_remote(settled(typed))
    if remote is None or not remote.host:
        fetcher.guard.hold(Private(codebase.name))
    # git signs in by means that we cannot see, so what it fetched may be private.
    elif not (remote.on_github and fetcher.is_public(remote.api)):
        fetcher.guard.hold(Private(codebase.name, remote.host))
    return codebase


def check_code(fetcher: Fetcher, typed: str) -> None:
    """Raises what `open_code` would. The run learns nothing of the code, so its requests stay free."""
    _open(fetcher.unrestricted, typed)


def _open(fetcher: Fetcher, typed: str) -> Codebase:
    typed = settled(typed)
    remote = parse_remote(typed)
    if remote is None:
        return _working_copy(Path(typed))
    revision, committed, root = (_from_github if remote.on_github else _from_git)(fetcher, remote)
    if not (root / remote.folder).is_dir():
        raise NotFoundError(f"{remote.path} has no code under {remote.folder} at {remote.revision}.")
    name, prefix = (
        remote.path if remote.host else PurePosixPath(remote.path).name,
        remote.folder and f"{remote.folder}/",
    )
    return Codebase(
        root=root / remote.folder, name=name, url=remote.page, revision=revision, committed=committed, prefix=prefix
    )


def codebase_of(
    settings: Settings, files: Mapping[str, bytes], name: str, url: str | None = None, revision: str | None = None
) -> Codebase:
    """For files already in hand, such as the modelling code in a model's own repository."""
    key = fingerprint(sorted((path, hashlib.sha256(content).hexdigest()) for path, content in files.items()))
    return Codebase(root=_unpacked(settings, key, files.items), name=name, url=url, revision=revision)


def _working_copy(root: Path) -> Codebase:
    code = Codebase(root=root, name=root.name)
    if packages := [path.stem.partition("-") for path in sorted(root.glob("*.dist-info"))]:
        code = code.model_copy(update={"name": packages[0][0], "version": packages[0][2]} if len(packages) == 1 else {})
    tracked = git.ask(root, "ls-tree", "-r", "-z", "HEAD")
    if not tracked or not (commit := git.commit_of(root)):
        return code
    hashes = {entry.partition("\t")[2]: entry.split()[2] for entry in tracked.split("\0") if entry}
    origin = REMOTE.fullmatch(address := git.ask(root, "config", "--get", "remote.origin.url") or "")
    remote = parse_remote(address) if origin and not origin["revision"] else None
    known = {"revision": commit[0], "committed": commit[1], "prefix": git.ask(root, "rev-parse", "--show-prefix") or ""}
    changed = tuple(path for path in code.files() if not _is_blob(code, path, hashes.get(path)))
    return code.model_copy(update=known | {"changed": changed, "url": remote and remote.page})


def _is_blob(code: Codebase, path: str, blob: str | None) -> bool:
    """Compared here because `git status` would run the filters that the repository's own configuration names."""
    try:
        content = code.read(path)
    except UnreadableError:
        return False
    forms = {content, content.replace(b"\r\n", b"\n")}
    return any(hashlib.sha1(b"blob %d\0%b" % (len(form), form)).hexdigest() == blob for form in forms)


def _from_git(fetcher: Fetcher, remote: Remote) -> tuple[str, date | None, Path]:
    address = remote.address
    fetcher.note_unrepeatable("git")
    if remote.host:
        fetcher.permit(web_address(f"https://{remote.host}"))
    if fetcher.settings.mirror and remote.host:
        public = git.without_password(address) if address.startswith("http") else f"{remote.page}.git"
        address = route(fetcher.settings, web_address(public)).target
    with tempfile.TemporaryDirectory() as scratch:
        commit, committed, archive = git.download(address, remote.revision, Path(scratch))
    return commit, committed, _unpacked(fetcher.settings, commit, lambda: _members(archive, depth=0))


def _from_github(fetcher: Fetcher, remote: Remote) -> tuple[str, date | None, Path]:
    api, revision = remote.api, quote(remote.revision)
    pinned = bool(COMMIT.fullmatch(revision))
    try:
        try:
            answer = fetcher.get(f"{api}/commits/{revision}", immutable=pinned, sound=is_json).json()
            commit, committed = answer["sha"], date.fromisoformat(answer["commit"]["committer"]["date"][:10])
        except RefusedError:  # some mirrors serve trees only
            commit, committed = fetcher.get(f"{api}/git/trees/{revision}", sound=is_json).json()["sha"], None
        if not COMMIT.fullmatch(commit):
            raise ValueError(commit)
    except RefusedError:
        at = "" if remote.revision == "HEAD" else f" at {remote.revision}"
        raise NotFoundError(f"GitHub has no {remote.path}{at}. If it is private, set or renew GITHUB_TOKEN.") from None
    except (KeyError, TypeError, ValueError):
        raise UnreadableError(f"GitHub's answer about {remote.path} names no commit.") from None
    key = fingerprint(commit, remote.folder)
    return commit, committed, _unpacked(fetcher.settings, key, lambda: _github_files(fetcher, remote, commit))


def _github_files(fetcher: Fetcher, remote: Remote, commit: str) -> Files:
    """The archive; or file by file, if that is private, too large or not mirrored."""
    try:
        archive = fetcher.get(f"https://github.com/{remote.path}/archive/{commit}.tar.gz", immutable=True).content
        if archive.startswith(b"\x1f\x8b"):
            return _members(archive, depth=1)
    except (NotFoundError, UnreadableError):
        pass
    listing = f"{remote.api}/git/trees/{commit}?recursive=1"
    tree = fetcher.get(listing, immutable=True, sound=is_json).json()
    blobs = (entry for entry in tree.get("tree", []) if entry["type"] == "blob" and entry.get("mode") != "120000")
    paths = [
        b["path"] for b in blobs if _is_wanted(b["path"], b.get("size", 0)) and b["path"].startswith(remote.folder)
    ]
    if tree.get("truncated") or len(paths) > MOST_SINGLE_FILES:
        raise UnreadableError(f"{remote.path} is too large to fetch file by file. Clone it and give its folder.")
    raw = f"https://raw.githubusercontent.com/{remote.path}/{commit}"
    files = in_parallel(
        lambda path: fetcher.get(f"{raw}/{quote(path)}", immutable=True), paths, most=8, all_or_none=True
    )
    return [(path, file.content) for path, file in zip(paths, files, strict=True)]


def _members(archive: bytes, depth: int) -> Iterator[tuple[str, bytes]]:
    """Plain files only, so no link can lead out of the folder."""
    try:
        with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
            for member in tar:
                if member.isfile() and _is_wanted(member.name, member.size) and (file := tar.extractfile(member)):
                    yield member.name.split("/", depth)[-1], file.read()
    except (tarfile.TarError, EOFError, OSError, zlib.error):
        raise UnreadableError("The repository's archive is damaged. Run again with --fresh.") from None


def _is_wanted(path: str, size: int) -> bool:
    return bool(WANTED.search(path)) and size <= LARGEST_FILE


def _unpacked(settings: Settings, key: str, files: Callable[[], Files]) -> Path:
    """The folder for `key`, which appears whole or not at all."""
    root = settings.home / "code" / key[:24]
    if root.is_dir():
        return root
    root.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=root.parent) as scratch:
        (staging := Path(scratch).resolve() / "code").mkdir()
        total = 0
        for path, content in files():
            if (total := total + len(content)) > LARGEST_CODEBASE:
                raise UnreadableError(
                    f"The code is past {LARGEST_CODEBASE >> 20} MiB. Give --code the part that matters."
                )
            if path.isprintable() and (target := (staging / path).resolve()).is_relative_to(staging):
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(content)
        try:
            staging.rename(root)
        except OSError:
            if not root.is_dir():  # else another run got there first
                raise
    return root
