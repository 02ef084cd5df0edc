import errno
import os

import pytest
from sqlalchemy import event

from assay.errors import AssayError
from assay.store.memo import get_blob, put_blob
from deployments import cli


def test_a_full_store_says_so_keeps_what_it_has_and_works_again_with_room(store):
    def no_more_pages(connection, *_):
        connection.execute("PRAGMA max_page_count = 1")  # SQLite raises this to the present size

    kept = put_blob(store, b"paid for")
    event.listen(store.engine, "checkout", no_more_pages)
    with pytest.raises(AssayError, match=r"assay\.db: its disk is full"):
        put_blob(store, os.urandom(2**20))
    assert get_blob(store, kept) == b"paid for"

    event.remove(store.engine, "checkout", no_more_pages)
    store.engine.dispose()
    assert get_blob(store, put_blob(store, content := os.urandom(2**20))) == content


def test_any_other_write_that_fills_the_disk_ends_in_one_line(monkeypatch):
    def command():
        raise OSError(errno.ENOSPC, "No space left on device", "scratch/paper.pdf")

    monkeypatch.setattr(cli, "build_app", lambda: command)
    with pytest.raises(SystemExit, match=r"The disk that holds scratch/paper\.pdf is full"):
        cli.main()
