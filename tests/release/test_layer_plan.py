"""A model's layer plan counts only if what it points at exists and its count is the makers' or the tensors'."""

import pytest

from assay.context import open_context
from assay.evidence.arithmetic import evaluate
from assay.release.anatomy import examine
from assay.release.scope import core_dossier, settle_scope
from assay.settings import Settings
from tests.support.checkpoints import DENSE, dense_tensors, safetensors
from tests.support.model import Fault

STRANGE = DENSE | {"model_type": "wren", "architectures": ["WrenForCausalLM"], "near_sighted": [1, 0], "reach": 40}
CARD = "Its layers alternate between near and far attention.\n\nThe parameters of its layers and all come to 86,528."
CODE = "class Attention:\n    window = config.reach if config.near_sighted[index] else None\n"
HEAD = "(hidden_size // num_attention_heads)"
FAR = {
    "where": "near_sighted[i] == 0",
    "kind": "full",
    "window": "",
    "cached": f"2 * num_key_value_heads * {HEAD}",
    "shares_cache": False,
    "weights": f"2 * hidden_size * (num_attention_heads + num_key_value_heads) * {HEAD}",
}
NEAR = FAR | {"where": "near_sighted[i] == 1", "kind": "sliding", "window": "reach"}
DENSE_BLOCK = {"always_used": "3 * hidden_size * intermediate_size", "one_expert": "", "experts": ""}
PLAN = {
    "can_tell": True,
    "figures": [{"name": "total", "printed": "86,528", "place": "card.2"}],
    "depth": "num_hidden_layers",
    "mixers": [NEAR, FAR],
    "blocks": [{"where": "True", "experts_per_token": "", **DENSE_BLOCK}],
    "embeddings": "2 * vocab_size * hidden_size",
    "lookup_tables": "",
    "encoders": "",
    "makers_total": "total",
    "no_effect_on_cache": [],
    "places": ["card.1", "modeling_wren.py:1"],
}


@pytest.fixture
def planned(web, scripted):
    def run(reply, config=STRANGE, files=None):
        _, model = scripted(lambda request: reply)
        web.publish("lab/Wren", CARD, config, files={"modeling_wren.py": CODE, **(files or {})})
        context = open_context(Settings())
        scope = settle_scope(context, "lab/Wren", with_papers=False)
        dossier = core_dossier(context, scope)
        return examine(context, scope, dossier), dossier, model.requests

    return run


def test_a_sound_plan_settles_layers_cache_and_count(planned):
    anatomy, dossier, requests = planned(PLAN)
    sizing = anatomy.release.sizing
    assert anatomy.release.architecture["layer_kinds"] == {"sliding": 1, "full": 1}
    assert (sizing.cache.per_token, sizing.cache.windowed) == (128, {40: 128})
    assert sizing.as_metadata() == {"total": 86_528, "active": 86_528, "basis": "plan"}
    assert "config.reach" in requests[0].prompt
    held = dossier.extended(computed=anatomy.evidence).evidence
    assert all(name in held for item in anatomy.evidence for name in item.inputs)
    assert evaluate(held["calc.parameters"].formula) == 86_528
    assert evaluate(held["calc.kv-per-token"].formula) == 128


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"embeddings": "vocab_size * hidden_size"}, "gives 80,128 parameters"),
        ({"embeddings": "total - 2 * hidden_size"}, "`total` is neither"),
        ({"embeddings": "12800"}, "typed as a value"),
        ({"embeddings": "vocab_size.bit_length()"}, "not allowed"),
        ({"places": ["card.9"]}, "`card.9`"),
        ({"places": []}, "`places` must name"),
        ({"figures": [{"name": "total", "printed": "86", "place": "card.2"}]}, "does not print"),
        ({"makers_total": ""}, "`makers_total` must name"),
        ({"mixers": [FAR]}, "layer 0 meets 0"),
        ({"mixers": [FAR | {"where": "True"}]}, "near_sighted, reach"),
    ],
)
def test_a_faulty_plan_is_sent_back_and_then_dropped(planned, change, complaint):
    anatomy, _, requests = planned(PLAN | change)
    assert complaint in requests[-1].prompt
    assert (anatomy.release.sizing.cache, anatomy.release.sizing.total) == (None, None)
    assert anatomy.release.architecture["layer_kinds"] is None


def test_tensors_check_the_width_of_the_cache(planned):
    files = {"model.safetensors": safetensors(dense_tensors())}
    narrow = PLAN | {"mixers": [NEAR, FAR | {"cached": f"num_key_value_heads * {HEAD}"}]}
    anatomy, _, requests = planned(narrow, STRANGE | {"sliding_window": 40}, files)
    assert "give 64 values, not 32" in requests[-1].prompt
    assert anatomy.release.sizing.cache is None


@pytest.mark.parametrize("reply", [PLAN | {"can_tell": False}, Fault(500)])
def test_no_answer_leaves_the_figures_unknown(planned, reply):
    assert planned(reply)[0].release.sizing.cache is None


def test_no_model_is_asked_what_code_can_settle(planned):
    assert planned(PLAN, DENSE)[2] == []


def test_a_plan_gives_the_active_share_of_experts(planned):
    config = STRANGE | {"banks": 2, "banks_used": 1}
    half = {"one_expert": "3 * hidden_size * (intermediate_size // banks)", "experts": "banks"}
    blocks = [{"where": "True", "always_used": "", "experts_per_token": "banks_used", **half}]
    sizing = planned(PLAN | {"blocks": blocks}, config)[0].release.sizing
    assert (sizing.total, sizing.active) == (86_528, 86_528 - 2 * 3 * 64 * 64)
