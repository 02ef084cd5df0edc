import pytest

from assay.context import open_context
from assay.release.ancestry import trace_ancestry
from assay.release.scope import settle_scope

PLAIN = {"model_type": "llama", "hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 8}
GROUPED = PLAIN | {"num_key_value_heads": 2}
GQA = "Grouped-Query Attention"


@pytest.fixture
def context(fetcher, settings):
    opened = open_context(settings, use_models=False)
    yield opened
    opened.store.close()


@pytest.fixture
def family(web, context):
    for number, config in enumerate([PLAIN, GROUPED, GROUPED, GROUPED], 1):
        web.publish(f"lab/Wren-{number}-8B", None, config, f"202{number}-01-01")
    return settle_scope(context, "lab/Wren-4-8B", with_papers=False)


def since(ancestry, name):
    return next(mechanism.since for mechanism in ancestry.mechanisms if name in mechanism.names)


def steps(ancestry):
    return [item.text for item in ancestry.evidence if item.id in ancestry.steps]


def test_a_mechanism_is_traced_to_the_release_that_brought_it(context, family):
    ancestry = trace_ancestry(context, family)
    assert since(ancestry, GQA) == "lab/Wren-2-8B"
    assert f"it adds {GQA}" in steps(ancestry)[0]
    assert steps(ancestry)[2] == "The config of Wren-4-8B is the same as that of Wren-3-8B."


def test_a_release_that_cannot_be_fetched_shortens_the_history(web, context, family):
    web.fail("Wren-2-8B")
    assert since(trace_ancestry(context, family), GQA) == "lab/Wren-3-8B"


def test_two_revisions_of_one_repo_are_told_apart(web, context):
    old = web.publish("lab/Wren-8B", None, PLAIN)
    web.publish("lab/Wren-8B", None, GROUPED)
    scope = settle_scope(context, "lab/Wren-8B", f"lab/Wren-8B@{old}", with_papers=False)
    assert f"it adds {GQA}" in steps(trace_ancestry(context, scope))[-1]
