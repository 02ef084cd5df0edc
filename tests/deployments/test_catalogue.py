import json
from pathlib import Path
from pkgutil import resolve_name

import pytest
import yaml

from deployments.catalogue import OFFERS, POOL, Offer


def test_prefect_yaml_deploys_what_serve_serves():
    listed = yaml.safe_load((Path(__file__).resolve().parents[2] / "prefect.yaml").read_text("utf-8"))["deployments"]
    assert {row["work_pool"]["name"] for row in listed} == {POOL}
    crons = [row.get("schedules", [{}])[0].get("cron") for row in listed]
    rows = zip(listed, crons, strict=True)
    assert [Offer(row["name"], row["entrypoint"], row["concurrency_limit"], cron) for row, cron in rows] == OFFERS


@pytest.mark.parametrize("offer", OFFERS, ids=lambda offer: offer.name)
def test_every_field_of_a_form_is_described_and_of_one_type(offer):
    flow = resolve_name(offer.entrypoint)
    assert flow.name == offer.name
    for name, field in flow.parameters.properties.items():
        assert field.get("description") and "anyOf" not in json.dumps(field), name
        assert field.get("default", "") is not None, name
