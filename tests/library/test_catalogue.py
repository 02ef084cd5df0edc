import json
from contextlib import closing
from datetime import datetime, timedelta

import pytest
from sqlalchemy import MetaData, create_engine

from assay.errors import NotFoundError, UsageError
from assay.library.catalogue import Filters, filter_choices, find_report, list_reports, stored_release
from assay.library.ledger import read_ledger
from assay.store.database import Store
from assay.store.schema import migrate
from assay.store.tables import now
from tests.support.postgres import DATABASES, database_url, empty_store
from tests.support.shelf import KITE, WREN, file_report, research_quickly


@pytest.fixture(params=DATABASES)
def shelf(request, tmp_path):
    with empty_store(request.param, tmp_path) as store:
        small = {"parameters": {"total": 8 * 10**9}, "memory_bytes": 21 * 10**9}
        large = {"parameters": {"total": 600 * 10**9}, "memory_bytes": 23 * 10**9}
        file_report(store, "a", "acme/Small", organization="acme", modality="ocr", license="mit", **small)
        file_report(store, "b", "Bolt/Large", organization="Bolt", modality="chat", license="other", **large)
        file_report(store, "c", "Bolt/Small", organization="Bolt")
        file_report(store, "d", "100% Attention", kind="xray")
        yield store


def listed(store, **filters):
    return "".join(listing.run_id for listing in list_reports(store, Filters(**filters)).listings)


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({}, "dcba"),
        ({"organisation": "bolt"}, "cb"),
        ({"task": "ocr"}, "a"),
        ({"licence": "MIT"}, "a"),
        ({"min_billions": 100}, "b"),
        ({"max_billions": 8}, "a"),
        ({"gpu_gb": 24}, "a"),
        ({"kind": "xray"}, "d"),
        ({"text": "small bolt"}, "c"),
        ({"text": "%"}, "d"),
        ({"since": now() + timedelta(days=1)}, ""),
    ],
)
def test_filters(shelf, filters, expected):
    assert listed(shelf, **filters) == expected


def test_pages_and_choices(shelf):
    page = list_reports(shelf, limit=2, offset=1)
    assert ([listing.run_id for listing in page.listings], page.total) == (["c", "b"], 4)
    assert filter_choices(shelf).organisations == ["acme", "Bolt"]


def test_only_the_report_that_stands_in_a_folder_is_current(shelf):
    file_report(shelf, "e", "acme/Small")
    file_report(shelf, "f", "acme/Small", "/out/acme/Small/versions/2026-01-02-0304-evidence")
    file_report(shelf, "g", "versions/Tiny")
    assert listed(shelf) == "gedcb"


def test_a_report_is_found_by_what_a_person_would_type(shelf):
    for typed in ("b", "bolt/large", "Large", "https://huggingface.co/Bolt/Large"):
        assert find_report(shelf, typed).run_id == "b"
    assert stored_release(shelf, "Bolt/Large@abc") is None
    with pytest.raises(UsageError, match="acme/small or bolt/small"):
        find_report(shelf, "small")
    with pytest.raises(NotFoundError):
        find_report(shelf, "acme/Other")


def test_a_rerun_is_listed_once_with_its_earlier_version(researched, store, hub, tmp_path):
    hub.publish(WREN, "# Wren-2\n\nA new card.")
    again = research_quickly(WREN, tmp_path / "out", fresh=True)
    wren, kite = list_reports(store).listings
    assert (wren.run_id, wren.folder, len(wren.versions())) == (again.run_id, again.folder, 1)
    assert (kite.subject, kite.licence, kite.task) == (KITE, "apache-2.0", "text-generation")
    assert {entry.reported_by for account in read_ledger(store, WREN) for entry in account.entries} == {KITE}


@pytest.mark.parametrize("database", DATABASES)
def test_a_store_of_the_first_release_is_listed_and_its_scores_are_in_the_ledger(database, tmp_path):
    score = {"benchmark": "MMLU", "printed_as": "MMLU", "model": "Wren-2", "setting": None, "metric": None}
    score |= {"value": 74.2, "own": True, "whose": "own", "independent": False, "evidence": "card.t1.r1c2"}
    details = {"model_id": WREN, "organization": "larkspur", "parameters": {"total": 7 * 10**10}, "scores": [score]}
    with database_url(database, tmp_path) as url:
        engine, old = create_engine(url.replace("postgresql:", "postgresql+psycopg:")), MetaData()
        with engine.begin() as connection:
            migrate(connection, "0002")
            old.reflect(connection, only=["runs", "reports"])
            for day, run_id in ((2, "later"), (1, "earlier")):
                at = datetime.fromisoformat(f"2026-03-0{day}")
                run = {"id": run_id, "kind": "research", "subject": WREN, "state": "completed", "options": {}}
                report = {"run_id": run_id, "subject": WREN, "title": "Wren", "kind": "written", "markdown": ""}
                connection.execute(old.tables["runs"].insert().values(**run, started_at=at))
                report |= {"folder": str(tmp_path / "gone"), "details": details, "written_at": at}
                connection.execute(old.tables["reports"].insert().values(report))
        engine.dispose()
        with closing(Store(url)) as store:
            (listing,) = list_reports(store, Filters(organisation="larkspur", min_billions=70)).listings
            assert (listing.run_id, listing.written_at.day, listing.written_by_model) == ("later", 2, True)
            (account,) = read_ledger(store)
            assert (account.model, json.loads(account.model_dump_json())["entries"][0]["score"]["value"]) == (
                WREN,
                74.2,
            )
