"""Three invented releases whose cards quote one another, researched without a model."""

import pytest

from assay.context import open_context
from tests.support.checkpoints import DENSE
from tests.support.shelf import CARDS, KITE, WREN, research_quickly


@pytest.fixture
def hub(web):
    for model_id, card in CARDS.items():
        config = DENSE | {"num_hidden_layers": 2 if model_id == WREN else 40, "torch_dtype": "bfloat16"}
        web.publish(model_id, card, config)
    return web


@pytest.fixture
def context(hub, settings):
    opened = open_context(settings, use_models=False)
    yield opened
    opened.store.close()


@pytest.fixture
def researched(hub, tmp_path):
    """Wren and then Kite have reports, and Tern has none."""
    return {model_id: research_quickly(model_id, tmp_path / "out") for model_id in (WREN, KITE)}
