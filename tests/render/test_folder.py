import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from assay.errors import AssayError
from assay.render.folder import check_writable, locked, safe_name, write_files

OLD = {"report.md": b"old", "report.pdf": b"old", "sources/gone.txt": b"old"}
NEW = {"report.md": b"new", "report.pdf": b"new", "figures/a.svg": b"new"}
DIES = """
import os, pathlib, sys
from assay.render.folder import write_files
steps = iter(range(int(sys.argv[2]), -1, -1))
def dying(real):
    return lambda *arguments: real(*arguments) if next(steps) else os._exit(9)
os.fsync, os.rename, os.replace = map(dying, (os.fsync, os.rename, os.replace))
write_files(pathlib.Path(sys.argv[1]), {files})
"""


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and ".assay" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Lumen-2.5", "Lumen-2.5"),
        ("What: a/b?", "What_a_b"),
        ("CON", "CON_"),
        ("nul.txt", "nul_.txt"),
        ("../..", "untitled"),
        ("模型 一", "模型_一"),
    ],
)
def test_safe_name(text, name):
    assert safe_name(text) == name


def test_long_names_are_cut_and_stay_distinct():
    first, second = safe_name("模" * 400 + "a"), safe_name("模" * 400 + "b")
    assert first != second
    assert len(first.encode()) <= 80


def test_check_writable_leaves_nothing_and_names_the_cause(tmp_path):
    check_writable(tmp_path / "not" / "yet")
    assert list(tmp_path.iterdir()) == []
    (tmp_path / "file").touch()
    with pytest.raises(AssayError, match="not a directory"):
        check_writable(tmp_path / "file" / "below")


def test_stale_files_go_and_the_users_stay(tmp_path):
    write_files(tmp_path, OLD)
    (tmp_path / "validation_waivers.md").write_bytes(b"mine")
    write_files(tmp_path, NEW)
    assert contents(tmp_path) == NEW | {"validation_waivers.md": b"mine"}
    assert not (tmp_path / "sources").exists()


def test_a_failed_write_leaves_the_earlier_report(tmp_path):
    write_files(tmp_path, OLD)
    (tmp_path / "figures").write_bytes(b"mine")
    with pytest.raises(AssayError, match="in the way"):
        write_files(tmp_path, NEW)
    assert contents(tmp_path) == OLD | {"figures": b"mine"}


@pytest.mark.parametrize(("step", "left"), [(1, OLD), (5, OLD), (6, NEW), (7, NEW), (9, NEW)])
def test_a_killed_run_leaves_one_whole_report(tmp_path, step, left):
    write_files(tmp_path, OLD)
    assert subprocess.run([sys.executable, "-c", DIES.format(files=NEW), tmp_path, str(step)]).returncode == 9
    if left is OLD:
        assert contents(tmp_path) == OLD
    with locked(tmp_path):
        assert contents(tmp_path) == left


def test_runs_at_once_do_not_mix(tmp_path):
    reports = [{f"{name}.md": b"%d" % run for name in ("a", "b", f"only{run}")} for run in range(8)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda files: write_files(tmp_path, files), reports))
    assert contents(tmp_path) in reports


def test_names_stay_inside_the_folder(tmp_path):
    with pytest.raises(ValueError, match="inside"):
        write_files(tmp_path / "report", {"../out.md": b""})
