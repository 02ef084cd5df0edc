import errno
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from assay.errors import AssayError
from assay.render.annotations import EMPTY
from assay.render.folder import locked
from assay.reports.identity import Identity, claim_folder, marks_of
from assay.reports.publisher import amend, publish
from assay.reports.versions import earlier_versions
from tests.support.publications import contents, publication

OLD = {"report.md": b"old", "report.html": f"old{EMPTY}".encode(), "run.json": b"1", "sources/gone.txt": b"old"}
NEW = {"report.md": b"new", "report.html": f"new{EMPTY}".encode(), "run.json": b"2", "figures/a.svg": b"new"}
NOTES = EMPTY.replace("[]", '[{"id":"k1"}]').encode()


def kept(folder):
    return [contents(version.folder) for version in earlier_versions(folder)]


def test_a_replaced_report_is_kept_whole_with_its_edits_annotations_images_and_waivers(tmp_path):
    assert publish(tmp_path, publication(OLD)).remark == ""
    mine = {"report.md": b"mine ![](my%20plot.png)", "report.html": b"old" + NOTES}
    beside = {"my plot.png": b"png", "validation_waivers.md": b"why"}
    for name, content in (mine | beside).items():
        (tmp_path / name).write_bytes(content)
    placement = publish(tmp_path, publication(NEW))
    (version,) = earlier_versions(tmp_path)
    assert contents(version.folder) == OLD | mine | beside
    assert version.page.name == "report.html" and str(version.folder) in placement.remark
    assert contents(tmp_path) == NEW | beside | {"report.html": b"new" + NOTES}


def test_reruns_that_change_nothing_keep_no_copy_and_an_edit_to_any_file_keeps_one(tmp_path):
    for run in range(3):
        assert publish(tmp_path, publication(OLD | {"run.json": b"%d" % run})).remark == ""
        (tmp_path / "report.html").write_bytes(b"old" + NOTES)
    assert kept(tmp_path) == []
    for name in OLD:
        (tmp_path / name).write_bytes(b"mine")
        publish(tmp_path, publication(OLD))
        publish(tmp_path, publication(OLD))
    assert [[name for name in files if files[name] == b"mine"] for files in kept(tmp_path)] == [[n] for n in OLD][::-1]


@pytest.mark.parametrize(
    ("standing", "new", "replaces"),
    [
        ({}, {"kind": "evidence"}, False),
        ({}, {"kind": "evidence", "no_llm": True}, True),
        ({}, {"kind": "evidence", "no_llm": True, "gaps": 1}, False),
        ({}, {"gaps": 1}, False),
        ({"gaps": 1}, {"gaps": 2}, False),
        ({"gaps": 2}, {"gaps": 1}, True),
        ({"gaps": 1}, {"kind": "evidence"}, False),
        ({"kind": "evidence"}, {"gaps": 1}, True),
        ({"mode": "ultradeep"}, {"mode": "quick"}, True),
        ({"mode": "quick"}, {"mode": "deep", "gaps": 1}, True),
        ({"draft": True}, {"kind": "evidence"}, True),
    ],
)
def test_a_poorer_result_replaces_a_better_one_only_when_asked_for(tmp_path, standing, new, replaces):
    publish(tmp_path, publication(OLD, **standing))
    for _ in range(2):
        placement = publish(tmp_path, publication(NEW, **new))
    assert contents(placement.folder) == NEW
    assert (contents(tmp_path), kept(tmp_path)) == ((NEW, [OLD]) if replaces else (OLD, [NEW]))
    assert ("stays, because" in placement.remark) != replaces


def test_a_file_that_assay_did_not_write_is_never_replaced(tmp_path):
    publish(tmp_path, publication(OLD))
    (tmp_path / "figures").mkdir()
    (tmp_path / "figures/a.svg").write_bytes(b"mine")
    placement = publish(tmp_path, publication(NEW))
    assert contents(tmp_path) == OLD | {"figures/a.svg": b"mine"}
    assert contents(placement.folder) == NEW and "a.svg" in placement.remark


def test_a_draft_waits_beside_the_report_and_is_kept_once_overtaken(tmp_path):
    publish(tmp_path, publication(OLD))
    draft = publish(tmp_path, publication({"report.md": b"draft"}, draft=True)).folder
    (draft / "report.md").write_bytes(b"mended")
    (draft / "todo.txt").write_bytes(b"mine")
    publish(tmp_path, publication(OLD))
    assert kept(tmp_path) == [{"report.md": b"mended"}]
    assert contents(tmp_path) == OLD | {"draft/todo.txt": b"mine"}


def test_an_export_keeps_a_version_only_if_it_replaces_something_edited(tmp_path):
    publish(tmp_path, publication(OLD))
    (tmp_path / "report.md").write_bytes(b"mine")
    for page in (b"first", b"second"):
        amend(tmp_path, {"report.html": page, "report.md": b"mine, stamped"}, source="report.md")
    assert kept(tmp_path) == []
    (tmp_path / "report.html").write_bytes(b"by hand")
    assert amend(tmp_path, {"report.html": b"third"}, source="report.md").remark
    assert [files["report.html"] for files in kept(tmp_path)] == [b"by hand"]


def left_by_kills(folder, work, monkeypatch):
    """Copies of the folder as it stood before each step that `work` took on the disk."""
    copies = []

    def watched(real):
        def step(*arguments, **named):
            copies.append(shutil.copytree(folder, folder.with_name(f"killed-{len(copies)}")))
            return real(*arguments, **named)

        return step

    with monkeypatch.context() as patched:
        for name in ("fsync", "rename", "replace", "unlink", "rmdir"):
            patched.setattr(os, name, watched(getattr(os, name)))
        work()
    return copies


def test_a_kill_at_any_step_loses_nothing_not_even_an_edit_made_afterwards(tmp_path, monkeypatch):
    home, edited = tmp_path / "report", OLD | {"sources/gone.txt": b"mine"}
    publish(home, publication(OLD))
    (home / "sources/gone.txt").write_bytes(b"mine")
    killed = left_by_kills(home, lambda: publish(home, publication(NEW)), monkeypatch)
    assert len(killed) > 20
    for folder in killed:
        (folder / "report.md").write_bytes(b"after the kill")
        with locked(folder):
            names = {name for name in contents(folder) if ".edited-" not in name}
            assert (names, (folder / "run.json").read_bytes()) in [(set(OLD), b"1"), (set(NEW), b"2")]
        publish(folder, publication(NEW))
        assert any(files | {"report.md": b"old"} == edited for files in kept(folder))
        assert b"after the kill" in [path.read_bytes() for path in folder.rglob("*.md")]


def test_a_full_disk_at_any_write_is_named_and_leaves_the_report_as_it_was(tmp_path, monkeypatch):
    publish(tmp_path, publication(OLD))
    for room in count():
        writes = count()

        def fsync(_, writes=writes, room=room):
            if next(writes) >= room:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        monkeypatch.setattr(os, "fsync", fsync)
        try:
            publish(tmp_path, publication(NEW))
            break
        except AssayError as error:
            assert "no space left" in str(error) and contents(tmp_path) == OLD
    assert room > 5 and (contents(tmp_path), kept(tmp_path)) == (NEW, [OLD])


def test_twin_runs_keep_every_report(tmp_path):
    reports = [{"report.md": b"%d" % run, f"only{run}.md": b""} for run in range(8)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda files: publish(tmp_path, publication(files)), reports))
    assert sorted([contents(tmp_path), *kept(tmp_path)], key=lambda files: files["report.md"]) == reports


def test_namesakes_that_start_together_get_a_folder_each_and_find_it_again(tmp_path):
    namesakes = [Identity(tmp_path / "final", marks_of(str(number)), lambda _: False) for number in range(6)]
    with ThreadPoolExecutor(6) as pool:
        folders = list(pool.map(claim_folder, namesakes))
    assert len(set(folders)) == 6 == len(list(tmp_path.iterdir()))
    assert list(map(claim_folder, namesakes)) == folders
