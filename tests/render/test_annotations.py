import pytest

from assay.errors import UnreadableError
from assay.render.annotations import EMPTY, read_annotations
from assay.reports.publisher import publish
from tests.support.publications import publication

FIRST_VERSION = (
    b'<script type="application/json" id="assay-annotations">{"version":1,"annotations":[{"id":"k1","kind":"comment",'
    b'"created":"2026-01-02T03:04:05.000Z","quote":"a \\u003c b","prefix":"","suffix":"","section":"Method",'
    b'"concept":"rank","passage":"math","route":"numbers","comment":"Why?"}]}</script>'
)


def test_a_page_saved_by_the_first_version_opens():
    (note,) = read_annotations(b"<html>" + FIRST_VERSION)
    assert (note.quote, note.comment, note.concept) == ("a < b", "Why?", "rank")


@pytest.mark.parametrize("block", [FIRST_VERSION, FIRST_VERSION.replace(b'1,"annotations"', b'9,"notes"')])
def test_a_new_page_takes_over_the_notes_even_if_they_cannot_be_read(tmp_path, block):
    publish(tmp_path, publication({"page.html": b"old" + block}))
    publish(tmp_path, publication({"page.html": f"new{EMPTY}".encode()}))
    assert (tmp_path / "page.html").read_bytes() == b"new" + block


def test_another_page_has_none():
    with pytest.raises(UnreadableError):
        read_annotations(b"<html></html>")
