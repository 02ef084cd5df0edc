"""The few things asked of git. None of them runs a hook, a filter or anything else that a repository names."""

import os
import re
import subprocess
from datetime import date
from pathlib import Path

from assay.errors import AssayError, FetchError, NotFoundError

SECONDS = 300
UNFILTERED = "* -filter -export-ignore -export-subst -text -ident\n"
ABSENT = re.compile(
    r"not found|does not (?:exist|appear)|could not read (?:Username|Password)|denied|error: 40[134]|not valid", re.I
)
SIGN_IN = re.compile(r"(?<=://)[^/@\s]+@")


def without_password(text: str) -> str:
    return SIGN_IN.sub("", text)


def ask(folder: Path, *arguments: str) -> str | None:
    """What git says about a working copy, or None if there is no git or no such thing."""
    try:
        done = _git(folder, *arguments)
    except AssayError:
        return None
    return done.stdout.decode(errors="replace").strip() if done.returncode == 0 else None


def commit_of(folder: Path, revision: str = "HEAD") -> tuple[str, date] | None:
    found = ask(folder, "log", "-1", "--no-show-signature", "--format=%H %cs", f"{revision}^{{commit}}", "--")
    return (found.split()[0], date.fromisoformat(found.split()[1])) if found else None


def download(url: str, revision: str, scratch: Path) -> tuple[str, date, bytes]:
    """One commit of a remote repository: its hash, its date and its files as a tar archive."""
    _git(scratch, "init", "--bare", "--quiet", "--template=")
    (scratch / "info").mkdir(exist_ok=True)
    (scratch / "info" / "attributes").write_text(UNFILTERED)
    wanted, done = "FETCH_HEAD", _git(scratch, "fetch", "--quiet", "--depth=1", "--", url, revision)
    if done.returncode:  # an abbreviated hash, or a server too plain for shallow fetches
        refs = ("+HEAD:refs/heads/default", "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")
        wanted = "default" if revision == "HEAD" else revision
        done = _git(scratch, "fetch", "--quiet", "--", url, *(refs[:1] if revision == "HEAD" else refs[1:]))
    if done.returncode:
        cause = without_password(done.stderr.decode(errors="replace").strip().partition("\n")[0])
        failure = NotFoundError if ABSENT.search(cause) else FetchError
        raise failure(f"git could not fetch {without_password(url)} ({cause}). Check the address, or give a folder.")
    if (commit := commit_of(scratch, wanted)) is None:
        raise NotFoundError(f"{without_password(url)} has no branch, tag or commit {revision}.")
    return *commit, _git(scratch, "archive", "--format=tar", commit[0]).stdout


def _git(folder: Path, *arguments: str) -> subprocess.CompletedProcess[bytes]:
    inherited = {name: value for name, value in os.environ.items() if name not in ("GIT_DIR", "GIT_WORK_TREE")}
    quiet = {"GIT_TERMINAL_PROMPT": "0", "GIT_ALLOW_PROTOCOL": "http:https:ssh:git:file", "LC_ALL": "C"}
    quiet["GIT_NO_LAZY_FETCH"] = "1"
    command = ["git", "-c", "core.fsmonitor=false", "-c", "http.followRedirects=initial", *arguments]
    try:
        return subprocess.run(
            command, cwd=folder, env=inherited | quiet, stdin=subprocess.DEVNULL, capture_output=True, timeout=SECONDS
        )
    except FileNotFoundError:
        raise AssayError("Fetching this repository needs git. Install it, or give --code a folder.") from None
    except subprocess.TimeoutExpired:
        raise FetchError(
            f"git did not finish in {SECONDS} seconds. Clone the repository and give its folder."
        ) from None
