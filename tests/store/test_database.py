import pytest
from sqlalchemy import text

from assay.errors import AssayError, UsageError
from assay.settings import load_settings
from assay.store.database import Store
from assay.store.memo import get_blob, put_blob
from assay.store.tables import PaceRow
from assay.threads import in_parallel


def test_no_update_is_lost_between_threads(store):
    store.add_if_new(PaceRow(name="count", next_at=0))

    def bump(_):
        with store.write() as session:
            session.get_one(PaceRow, "count").next_at += 1

    in_parallel(bump, range(200))
    with store.read() as session:
        assert session.get_one(PaceRow, "count").next_at == 200


def test_many_openers_of_a_new_store_migrate_it_once(tmp_path):
    url = f"sqlite:///{tmp_path}/50% odd?name/assay.db"
    stores = in_parallel(lambda _: Store(url), range(6))
    assert get_blob(stores[5], put_blob(stores[0], b"kept")) == b"kept"


def test_a_store_from_a_later_release_is_refused(store, settings):
    with store.write() as session:
        session.connection().execute(text("UPDATE assay_version SET version_num = '9999'"))
    with pytest.raises(AssayError, match="newer Assay"):
        Store(settings.store_url)


def test_a_file_that_is_no_database_is_named(tmp_path):
    (tmp_path / "assay.db").write_text("not a database " * 100)
    with pytest.raises(AssayError, match=r"Cannot open the store.*assay\.db"):
        Store(f"sqlite:///{tmp_path}/assay.db")


def test_a_bad_setting_is_named(monkeypatch):
    monkeypatch.setenv("ASSAY_ARXIV_INTERVAL", "soon")
    with pytest.raises(UsageError, match="ASSAY_ARXIV_INTERVAL"):
        load_settings()
