"""GitHub: what a link points at, raw files, and folder listings."""

import re
from dataclasses import dataclass, replace
from datetime import timedelta
from urllib.parse import quote, unquote

from assay.sources.http import DAY, Fetched, Fetcher, is_json

_REPO = r"(?P<owner>[A-Za-z0-9][A-Za-z0-9-]*)/(?P<repo>[\w.-]*[\w-])"
_REF_AND_PATH = r"(?:refs/(?:heads|tags)/)?(?P<ref>[^/]+)(?:/(?P<path>.*))?"
_LINKS = (
    re.compile(rf"(?:www\.)?github\.com/{_REPO}(?:/(?:blob|tree|raw)/{_REF_AND_PATH})?", re.I | re.A),
    re.compile(rf"(?:raw\.githubusercontent\.com|media\.githubusercontent\.com/media)/{_REPO}/{_REF_AND_PATH}", re.I),
)
_LFS_POINTER = b"version https://git-lfs"


@dataclass(frozen=True)
class GitHubPath:
    owner: str
    repo: str
    ref: str = "HEAD"
    path: str = ""

    def at(self, path: str) -> "GitHubPath":
        """Another path from the repo's root."""
        return replace(self, path=path.removeprefix("./").strip("/"))

    @property
    def url(self) -> str:
        """The page that a reader is sent to."""
        root = f"https://github.com/{self.owner}/{self.repo}"
        return f"{root}/blob/{quote(self.ref)}/{quote(self.path)}" if self.path else root

    @property
    def raw_path(self) -> str:
        return f"{self.owner}/{self.repo}/{quote(self.ref)}/{quote(self.path)}"

    @property
    def raw_url(self) -> str:
        return f"https://raw.githubusercontent.com/{self.raw_path}"


def parse_github_link(url: str) -> GitHubPath | None:
    """A repo, or a file or folder in one. Issues, releases and other pages give None."""
    bare = re.split(r"[?#]", re.sub(r"(?i)^(?:https?:)?//", "", url.strip()))[0].rstrip("/")
    match = next(filter(None, (pattern.fullmatch(bare) for pattern in _LINKS)), None)
    if match is None or ".." in unquote(bare).split("/"):
        return None
    repo = match["repo"].removesuffix(".git")
    return GitHubPath(match["owner"], repo, unquote(match["ref"] or "HEAD"), unquote(match["path"] or ""))


def fetch_file(fetcher: Fetcher, place: GitHubPath, *, max_age: timedelta = timedelta(0)) -> Fetched:
    """The file itself, even when Git LFS holds it. Its `url` is the reader's page."""
    fetched = fetcher.get(place.raw_url, max_age=max_age)
    if fetched.content.startswith(_LFS_POINTER):
        fetched = fetcher.get(f"https://media.githubusercontent.com/media/{place.raw_path}", max_age=max_age)
    return replace(fetched, url=place.url)


def list_folder(fetcher: Fetcher, place: GitHubPath, max_age: timedelta = DAY) -> list[GitHubPath]:
    """The files and folders directly in it. Answers are reused, as GitHub allows 60 an hour without a token."""
    url = f"https://api.github.com/repos/{place.owner}/{place.repo}/contents/{quote(place.path)}".rstrip("/")
    params = None if place.ref == "HEAD" else {"ref": place.ref}
    rows = fetcher.get(url, params=params, max_age=max_age, sound=is_json).json()
    entries = [row for row in (rows if isinstance(rows, list) else [rows]) if isinstance(row, dict) and "path" in row]
    return [parse_github_link(row.get("download_url") or "") or place.at(row["path"]) for row in entries]
