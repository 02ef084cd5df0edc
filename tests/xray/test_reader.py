import json
from datetime import UTC, datetime

import pytest

from assay.errors import UnreadableError
from assay.render.annotations import EMPTY
from assay.xray.reader.adaptation import adaptation_for
from assay.xray.reader.profile import Reader
from tests.support import plover


@pytest.fixture
def reader(settings):
    return Reader(settings.home)


@pytest.fixture
def mark(tmp_path, reader):
    """Saves marks in a page that the reader's log knows."""

    def save(*marks):
        made = {"quote": "A second path", "created": datetime.now(UTC).isoformat()}
        saved = [made | {"id": str(number)} | mark for number, mark in enumerate(marks)]
        (tmp_path / "page.html").write_text(EMPTY.replace("[]", json.dumps(saved)), "utf-8")
        return adaptation_for(reader.profile(), reader.learn(tmp_path / "page.html").marks())

    return save


def brief(model, title):
    return next(request.prompt for request in model.requests if f"Write the section “{title}”" in request.prompt)


def test_lost_earns_the_concept_another_route_each_time(explain, mark):
    lost = {"kind": "lost", "concept": "Thin-updates", "route": "first principles"}
    assert explain()[0].plan.sections[1].route == "first principles"

    explanation, model = explain(reader=mark(lost))
    assert [section.route for section in explanation.plan.sections[:2]] == ["first principles", "numbers"]
    assert "lost on “thin update”, at the words “A second path”" in brief(model, "A thin update")
    assert explain(reader=mark(lost, lost | {"route": "numbers"}))[0].plan.sections[1].route == "analogy"


def test_too_long_trims_that_kind_of_passage_once_it_is_repeated(explain, mark, publish):
    long = {"kind": "too long", "passage": "story"}
    assert mark(long).trimmed == ()

    explanation, model = explain(reader=mark(long, long))
    assert explanation.plan.sections[0].trimmed == ["story"]
    assert "too long: story" in brief(model, "Too many copies")
    assert plover.STORY[2] not in publish(explanation, "md").read_text("utf-8")


def test_got_it_reduces_the_concept_to_a_reminder(explain, mark, publish):
    explanation, model = explain(reader=mark({"kind": "got it", "concept": "thin update"}))
    assert [section.words for section in explanation.plan.sections[:2]] == [350, 60]
    assert "one short paragraph" in brief(model, "A thin update")
    assert "On small numbers" not in publish(explanation, "md").read_text("utf-8")


def test_the_later_of_two_marks_on_a_concept_counts(mark):
    lost, got = ({"kind": kind, "concept": "rank"} for kind in ("lost", "got it"))
    assert (mark(lost, got).known, mark(lost, got).lost) == (("rank",), ())
    assert mark(got, lost).known == ()


def test_the_background_reaches_the_writers(explain, reader, mark):
    reader.update(maths="school")
    assert "knows school maths" in brief(explain(reader=mark())[1], "A thin update")


def test_marks_outlast_their_page_but_not_a_reset(tmp_path, reader, mark):
    mark({"kind": "lost", "concept": "rank"}, {"kind": "comment"})
    moved = (tmp_path / "page.html").rename(tmp_path / "moved.html")
    assert len(reader.learn().marks()) == len(reader.learn(moved).marks()) == 1

    reader.update(format="md")
    reader.reset()
    assert (reader.profile().format, reader.learn(moved).marks()) == (None, [])


def test_the_first_versions_files_open(reader):
    reader.folder.mkdir(parents=True)
    (reader.folder / "profile.json").write_text('{"version": 1, "format": "md", "maths": "school", "asked": true}')
    mark = {"id": "a", "kind": "got it", "created": "2026-01-01T00:00:00Z", "quote": "q", "concept": "rank"}
    (reader.folder / "log.json").write_text(json.dumps({"version": 1, "pages": {"/gone.html": [mark]}, "since": None}))
    assert (reader.profile().format, reader.learn().marks()[0].concept) == ("md", "rank")


@pytest.mark.parametrize(("content", "advice"), [('{"version": 2}', "Upgrade"), ("{", "reader reset")])
def test_a_later_or_damaged_profile_is_not_overwritten(reader, content, advice):
    reader.update(format="md")
    (reader.folder / "profile.json").write_text(content)
    with pytest.raises(UnreadableError, match=advice):
        reader.update(format="html")
    assert (reader.folder / "profile.json").read_text() == content


def test_marks_outlast_a_page_that_is_deleted_and_written_anew(tmp_path, reader, mark):
    got = {"kind": "got it", "concept": "rank"}
    mark(got)
    (tmp_path / "page.html").unlink()
    reader.learn()
    assert mark().known == ("rank",)

    mark(got)
    assert mark().known == (), "once its page is back, removing the mark undoes it"
