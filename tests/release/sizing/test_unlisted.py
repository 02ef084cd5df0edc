"""Architectures that no data file lists, read from standard keys alone."""

import pytest

from assay.release.configs import architecture_summary, diff_configs
from assay.release.sizing import Published, Statement, size_model
from tests.support.checkpoints import DENSE, DENSE_TOTAL, SPARSE

UNLISTED = DENSE | {"model_type": "wren", "architectures": ["WrenForCausalLM"], "num_hidden_layers": 4}
ALTERNATING = UNLISTED | {"layer_types": ["sliding_attention", "full_attention"] * 2, "sliding_window": 10}
LAYER = 2 * 2 * 16 * 2  # key and value, heads, width, bytes


def sized(config, model_id="lab/wren", **published):
    return size_model(model_id, config, Published(**published))


def stating(total, evidence="card.1"):
    return [Statement(what="total", value=total, printed=str(total), step=100, evidence=evidence)]


@pytest.mark.parametrize(
    ("config", "per_token", "windowed"),
    [
        (UNLISTED, 4 * LAYER, {}),
        (UNLISTED | {"ffn_rounding": 64, "sliding_window": 65536}, 4 * LAYER, {}),
        (UNLISTED | {"v_head_dim": 8}, 4 * 2 * (16 + 8) * 2, {}),
        (UNLISTED | {"num_key_value_heads": [1, 1, 2, 4]}, 4 * LAYER, {}),
        (UNLISTED | {"layer_types": ["conv", "conv", "conv", "full_attention"], "conv_L_cache": 3}, LAYER, {}),
        (ALTERNATING | {"swa_num_key_value_heads": 4}, 2 * LAYER, {10: 4 * LAYER}),
        (ALTERNATING | {"global_head_dim": 32, "num_kv_shared_layers": 2}, 2 * LAYER, {10: LAYER}),
        (ALTERNATING | {"per_layer_config": {"1": {"head_dim": 32}}}, 3 * LAYER, {10: 2 * LAYER}),
    ],
)
def test_standard_keys_give_the_cache(config, per_token, windowed):
    cache = sized(config).cache
    assert (cache.per_token, cache.windowed) == (per_token, windowed)


@pytest.mark.parametrize(
    "change",
    [
        {"sliding_window": 10},
        {"attention_chunk_size": 10},
        {"mixer_pattern": [0, 1, 0, 1]},
        {"full_attention_interval": 1, "lookback": 3},
        {"mamba_d_state": 16},
        {"conv_kernel": 4},
        {"refinement_steps": 4},
    ],
)
def test_a_key_that_may_bear_on_layers_leaves_them_unknown(change):
    assert architecture_summary(UNLISTED | change)["layer_kinds"] is None
    assert sized(UNLISTED | change).cache is None


@pytest.mark.parametrize(
    "change",
    [
        {"num_key_value_heads": None},
        {"architectures": ["WrenModel"]},
        {"mask_token_id": 7},
        {"qk_head_dim": 24},
        {"model_type": "llama", "architectures": ["WrenForMaskedLM"]},
        {"is_encoder_decoder": True, "decoder_layers": 2},
    ],
)
def test_no_cache_is_claimed_without_the_keys_of_a_decoder(change):
    assert sized(UNLISTED | change).cache is None


def test_two_stacks_are_not_given_as_one():
    summary = architecture_summary(UNLISTED | {"is_encoder_decoder": True, "num_decoder_layers": 2})
    assert [summary[key] for key in ("layers", "encoder_layers", "decoder_layers")] == [None, 4, 2]


def test_the_usual_formulas_stand_only_if_they_give_the_makers_total():
    config = UNLISTED | {"num_hidden_layers": 2}
    assert sized(config, statements=stating(86_800)).as_metadata() == {
        "total": DENSE_TOTAL,
        "active": DENSE_TOTAL,
        "basis": "config",
    }
    assert sized(config, statements=stating(95_000)).as_metadata() == {
        "total": 95_000,
        "active": None,
        "basis": "stated",
    }


def test_which_layers_have_experts_is_not_assumed():
    assert architecture_summary(SPARSE | UNLISTED)["expert_layers"] is None
    assert architecture_summary(SPARSE | UNLISTED | {"first_k_dense_replace": 1})["expert_layers"] == 3


def test_a_name_is_no_total_for_a_model_with_an_encoder():
    config = UNLISTED | {"audio_config": {"width": 3}}
    assert sized(config, statements=stating(600_000_000, evidence=None)).total is None


def test_a_quantisation_is_not_sized_in_its_originals_format():
    assert sized(DENSE, files={"wren-Q4_K_M.gguf": 50_000}).weights is None
    assert sized(DENSE, "lab/wren-AWQ").weights is None
    assert sized(DENSE | {"quantization_config": {"quant_method": "lattice"}}).weights is None


def test_file_sizes_are_the_weights_unless_they_are_pointers():
    assert sized(DENSE, files={"pytorch_model.bin": 180_000}).weights.size == 180_000
    assert not sized(DENSE, files={"pytorch_model.bin": 130}).weights.measured


def test_an_unlisted_architectures_defaults_are_not_stated_in_a_diff():
    (change,) = diff_configs(UNLISTED, UNLISTED | {"head_dim": 32}).changes
    assert change.old == "absent"


def test_alike_indexes_say_nothing_of_the_architecture():
    index = {"_class_name": "WrenPipeline", "vae": ["diffusers", "Autoencoder"]}
    assert not diff_configs(index, index).same_architecture
    assert diff_configs(UNLISTED, UNLISTED).same_architecture


def test_the_makers_active_figure_stands_if_it_only_leaves_out_embeddings():
    config = SPARSE | {"vocab_size": 1000}
    lean = sized(config).active - 1000 * 64
    statement = Statement(what="active", value=lean, printed=str(lean), step=1, evidence="card.1")
    sizing = sized(config, statements=[statement])
    assert (sizing.active, sizing.active_is_stated) == (lean, True)


def test_layers_and_cache_are_unknown_where_the_count_belies_the_usual_layers():
    config = UNLISTED | {"num_hidden_layers": 2}
    assert sized(config, statements=stating(DENSE_TOTAL)).cache.per_token == 2 * LAYER
    doubled = sized(config, statements=stating(2 * DENSE_TOTAL))
    assert (doubled.cache, {layer.mixer for layer in doubled.layers}) == (None, {"unknown"})


def test_an_unconfirmed_architecture_with_unread_keys_has_no_cache():
    config = SPARSE | {"model_type": "wren", "architectures": ["WrenForCausalLM"]}
    assert sized(config).cache
    assert sized(config | {"zero_expert_num": 4}).cache is None


def test_no_memory_is_worked_out_from_the_size_in_a_name():
    named = Statement(what="total", value=7 * 10**9, printed="7B", step=10**9, evidence=None)
    repeated = sized(None, statements=[*stating(7 * 10**9), named])
    assert (repeated.total, repeated.weights_by_precision) == (7 * 10**9, {})
    assert sized(None, statements=[*stating(83 * 10**8), named]).weights_by_precision["BF16"] == 166 * 10**8
