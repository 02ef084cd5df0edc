import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from assay.errors import NotFoundError, UnreadableError, UsageError
from assay.settings import Settings
from assay.sources.code import open_code, parse_remote
from assay.sources.http import Fetcher
from tests.support.tern import archive, write_files
from tests.support.web import FakeWeb

COMMIT = "ab" * 20


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    return subprocess.run(
        ["git", *identity, *arguments], cwd=folder, check=True, capture_output=True, text=True
    ).stdout.strip()


@pytest.fixture
def fetcher(settings, store):
    return Fetcher(settings, store)


@pytest.fixture
def repo(tmp_path):
    """Two commits; the first is tagged v1."""
    root = write_files(tmp_path / "repo", {"net.py": "rate = 1\n", "src/ops.py": "x = 1\n"})
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "One"], ["tag", "v1"]):
        git(root, *command)
    (root / "net.py").write_text("rate = 2\n")
    git(root, "commit", "-qam", "Two")
    return root


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("https://github.com/lab/net.git", ("github.com", "lab/net", "HEAD", "")),
        ("github.com/lab/net/", ("github.com", "lab/net", "HEAD", "")),
        ("https://github.com/lab/net?tab=readme-ov-file#readme", ("github.com", "lab/net", "HEAD", "")),
        ("https://github.com/lab/net@release/1.0", ("github.com", "lab/net", "release/1.0", "")),
        ("https://github.com/lab/net/tree/v2/src/net", ("github.com", "lab/net", "v2", "src/net")),
        ("https://github.com/lab/net/blob/v2/src/a.py#L3", ("github.com", "lab/net", "v2", "src")),
        ("git@gitlab.com:lab/sub/net.git#abc123", ("gitlab.com", "lab/sub/net", "abc123", "")),
        ("https://me:secret@git.example.org/net", ("git.example.org", "net", "HEAD", "")),
    ],
)
def test_addresses_as_people_paste_them(typed, expected):
    remote = parse_remote(typed)
    assert (remote.host, remote.path, remote.revision, remote.folder) == expected


@pytest.mark.parametrize(
    "typed",
    ["", "no/such/folder", "ext::sh", "https://me:pw@example.org/a", "https://github.com/lab/net@--upload-pack=x"],
)
def test_what_is_neither_folder_nor_address_is_bad_usage(fetcher, typed):
    with pytest.raises(UsageError):
        open_code(fetcher, typed)


def test_links_do_not_lead_out_of_a_folder(fetcher, tmp_path):
    write_files(
        tmp_path, {"outside/secret.py": "key = 1", "code/a.py": "", "code/env/pyvenv.cfg": "", "code/env/b.py": ""}
    )
    (tmp_path / "code/leak.py").symlink_to(tmp_path / "outside/secret.py")
    (tmp_path / "code/more").symlink_to(tmp_path / "outside")
    code = open_code(fetcher, str(tmp_path / "code"))
    assert code.files() == ["a.py"]
    for path in ("leak.py", "more/secret.py", "../outside/secret.py"):
        with pytest.raises(UnreadableError):
            code.read(path)


def test_a_working_copy_links_only_files_that_match_its_commit(fetcher, repo):
    git(repo, "remote", "add", "origin", "https://me:secret@github.com/lab/net.git")
    (repo / "net.py").write_text("rate = 3\n")
    assert open_code(fetcher, str(repo)).permalink("net.py", 1) == ""
    link = open_code(fetcher, str(repo / "src")).permalink("ops.py", 1, 2)
    assert link == f"https://github.com/lab/net/blob/{git(repo, 'rev-parse', 'HEAD')}/src/ops.py#L1-L2"


def test_a_git_address_is_pinned_by_tag_or_short_hash(fetcher, repo):
    first = git(repo, "rev-parse", "v1")
    for revision in ("v1", first[:8]):
        code = open_code(fetcher, f"file://{repo}@{revision}")
        assert (code.revision, code.read("net.py")) == (first, b"rate = 1\n")
    assert open_code(fetcher, f"file://{repo}").read("net.py") == b"rate = 2\n"
    with pytest.raises(NotFoundError, match="no branch, tag or commit v9"):
        open_code(fetcher, f"file://{repo}@v9")


def test_git_goes_through_the_mirror(store, repo, tmp_path):
    bare = tmp_path / "mirror/git.example.org/lab/net.git"
    git(tmp_path, "clone", "-q", "--bare", str(repo), str(bare))
    git(bare, "update-server-info")
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "mirror")
    ) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        fetcher = Fetcher(Settings(mirror=f"http://127.0.0.1:{server.server_port}"), store)
        code = open_code(fetcher, "https://git.example.org/lab/net.git")
        server.shutdown()
    assert (code.url, code.read("net.py")) == ("https://git.example.org/lab/net", b"rate = 2\n")


@pytest.fixture
def github(store):
    with FakeWeb(stocked=False) as web:
        yield web, Fetcher(Settings(mirror=web.url), store)


def test_an_archive_stays_inside_its_folder(github, settings):
    web, fetcher = github
    web.serve(
        "api.github.com/repos/lab/net/commits/v1", {"sha": COMMIT, "commit": {"committer": {"date": "2025-02-03"}}}
    )
    packed = archive(
        {"net.py": "x = 1", "../../escaped.py": "", "weights.bin": ""}, links={"leak.py": "../../assay.db"}
    )
    web.serve(f"github.com/lab/net/archive/{COMMIT}.tar.gz", packed)
    code = open_code(fetcher, "https://github.com/lab/net@v1")
    assert [path.name for path in code.root.iterdir()] == ["net.py"]
    assert not list(settings.home.rglob("escaped.py"))


def test_without_an_archive_files_are_fetched_singly(github):
    web, fetcher = github
    for revision in ("HEAD", COMMIT):
        tree = {"sha": COMMIT, "tree": [{"path": "a/net.py", "type": "blob"}, {"path": "big.bin", "type": "blob"}]}
        web.serve(f"api.github.com/repos/lab/net/git/trees/{revision}", tree)
    web.serve(f"raw.githubusercontent.com/lab/net/{COMMIT}/a/net.py", "x = 1")
    assert open_code(fetcher, "github.com/lab/net").files() == ["a/net.py"]
    with pytest.raises(NotFoundError, match="GitHub has no lab/gone"):
        open_code(fetcher, "github.com/lab/gone")
