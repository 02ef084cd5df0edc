from pathlib import Path

import pytest
import yaml
from prefect.utilities.schema_tools import validate

from deployments.catalogue import LISTED, OFFERS, POOL, Offer


def test_prefect_yaml_deploys_what_serve_serves():
    listed = yaml.safe_load((Path(__file__).resolve().parents[2] / "prefect.yaml").read_text("utf-8"))["deployments"]
    assert {row["work_pool"]["name"] for row in listed} == {POOL}
    crons = [row.get("schedules", [{}])[0].get("cron") for row in listed]
    rows = zip(listed, crons, strict=True)
    assert [Offer(row["name"], row["entrypoint"], row["concurrency_limit"], cron) for row, cron in rows] == LISTED


@pytest.mark.parametrize("offer", OFFERS, ids=lambda offer: offer.name)
def test_every_field_of_a_form_is_described_and_the_server_takes_its_defaults(offer):
    flow = offer.flow()
    assert flow.name == offer.name
    fields = flow.parameters.properties
    assert all(field.get("description") for field in fields.values())
    assert {name for name, field in fields.items() if "anyOf" in field} <= {"budget"}
    submitted = {name: field.get("default", "typed") for name, field in fields.items()}
    validate(submitted, flow.parameters.model_dump_for_openapi(), raise_on_error=True)
