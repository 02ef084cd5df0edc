import os
from uuid import uuid4

import pytest

from assay.store.database import Store
from assay.store.pace import claim_turn, hold_back


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.postgres)])
def any_store(request, settings):
    opened = Store(os.environ["ASSAY_TEST_POSTGRES_URL"] if request.param == "postgres" else settings.store_url)
    yield opened
    opened.close()


def test_a_turn_is_given_once_and_a_hold_only_ever_lengthens_the_wait(any_store):
    host = uuid4().hex
    assert claim_turn(any_store, host, 100) == 0
    assert 50 < claim_turn(any_store, host, 100) <= 100
    hold_back(any_store, host, 500)
    hold_back(any_store, host, 1)
    assert 450 < claim_turn(any_store, host, 100) <= 500
