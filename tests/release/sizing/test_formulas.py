import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from simpleeval import simple_eval

from assay.release.configs import architecture_summary, diff_configs, techniques_in
from assay.release.configs.vocabulary import meanings
from assay.release.sizing import Published, size_model
from assay.release.sizing.hardware import gpus_for
from tests.support.checkpoints import DENSE, DENSE_TOTAL, LATENT, SPARSE

HYBRID = DENSE | {
    "model_type": "bamba",
    "attn_layer_indices": [1],
    "mamba_n_heads": 8,
    "mamba_d_head": 16,
    "mamba_d_state": 4,
    "mamba_n_groups": 1,
    "mamba_d_conv": 4,
}
WRAPPED = {
    "model_type": "llava",
    "text_config": DENSE,
    "vision_config": {
        "hidden_size": 8,
        "intermediate_size": 16,
        "num_hidden_layers": 1,
        "patch_size": 2,
        "image_size": 4,
    },
}


def sized(config):
    return size_model("lab/wren", config)


def test_a_dense_model():
    sizing = sized(DENSE)
    assert sizing.as_metadata() == {"total": DENSE_TOTAL, "active": DENSE_TOTAL, "basis": "config"}
    assert sizing.cache.per_token == 2 * 2 * 2 * 16 * 2  # layers, key and value, heads, width, bytes
    assert sizing.cache_lengths == [8192, 32768, 65536]


@pytest.mark.parametrize("change", [{"tie_word_embeddings": True}, {"architectures": ["LlamaModel"]}])
def test_a_tied_or_absent_head_is_not_counted(change):
    assert sized(DENSE | change).total == DENSE_TOTAL - 100 * 64


def test_only_the_chosen_experts_are_active():
    sizing, expert, router = sized(SPARSE), 3 * 64 * 128, 8 * 64
    assert sizing.total == DENSE_TOTAL + 2 * (7 * expert + router)
    assert sizing.active == DENSE_TOTAL + 2 * (expert + router)


def test_leading_dense_layers_and_shared_experts():
    count = sized(SPARSE | {"first_k_dense_replace": 1, "n_shared_experts": 2, "moe_intermediate_size": 16}).count
    assert count.of("dense feed-forward") == 3 * 64 * 128
    assert (count.of("routed experts"), count.of("shared experts")) == (8 * 3 * 64 * 16, 2 * 3 * 64 * 16)


def test_latent_attention_caches_one_vector_and_an_indexer_adds_its_key():
    assert sized(LATENT).cache.per_token == 2 * (32 + 8) * 2
    indexed = LATENT | {"index_topk": 8, "index_n_heads": 2, "index_head_dim": 4, "indexer_types": ["full", "shared"]}
    assert sized(indexed).cache.per_token == (2 * (32 + 8) + 4) * 2


def test_a_windowed_layer_stops_growing():
    cache = sized(DENSE | {"sliding_window": 100, "layer_types": ["sliding_attention", "full_attention"]}).cache
    assert (cache.at(50), cache.at(1000)) == (128 * 100, 128 * 1100)


def test_a_state_space_layer_keeps_a_fixed_state():
    cache = sized(HYBRID).cache
    assert cache.per_token == 128
    assert cache.fixed == 4 * (128 * 4 + (128 + 2 * 4) * 4)


def test_an_image_encoder_is_counted():
    blocks, patches, positions, projector = 4 * 8 * 8 + 2 * 8 * 16, 3 * 2 * 2 * 8, 4 * 8, (8 + 64) * 64
    assert sized(WRAPPED).total == DENSE_TOTAL + blocks + patches + positions + projector


def test_an_unknown_encoder_leaves_the_cache_known():
    sizing = sized(WRAPPED | {"model_type": "wren_vl", "audio_config": {"width": 3}})
    assert sizing.total is None
    assert sizing.cache == sized(WRAPPED).cache


def test_params_json_rounds_its_feed_forward_width():
    params = {"dim": 4096, "n_layers": 32, "n_heads": 32, "n_kv_heads": 8, "vocab_size": 1000}
    count = sized(params | {"multiple_of": 1024, "ffn_dim_multiplier": 1.3}).count
    assert count.of("dense feed-forward") == 32 * 3 * 4096 * 14336


@pytest.mark.parametrize("config", [DENSE, SPARSE, LATENT, HYBRID, WRAPPED])
def test_each_formula_gives_its_value(config):
    sizing = sized(config)
    for share in sizing.count.components.values():
        assert simple_eval(share.formula) == share.count
    assert simple_eval(sizing.count.active_formula) == sizing.active
    assert simple_eval(sizing.cache.formula) == sizing.cache.per_token
    assert simple_eval(sizing.cache.formula_at(999)) == sizing.cache.at(999)


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        (DENSE | {"model_type": "wren", "architectures": ["WrenForCausalLM"]}, "`wren` is not known"),
        (DENSE | {"memory_slots": 4096}, "`memory_slots`"),
        (DENSE | {"kv_share_ratio": 0.5}, "`kv_share_ratio`"),
        (DENSE | {"layer_types": ["full_attention", "spiral"]}, "known kind"),
        (DENSE | {"layer_types": ["full_attention", "linear_attention"]}, "unknown kind"),
        (DENSE | {"hidden_size": "wide"}, "`hidden_size`"),
        (WRAPPED | {"tie_word_embeddings": True, "text_config": DENSE | {"tie_word_embeddings": False}}, "tied"),
        ({"_class_name": "WrenPipeline", "vae": ["diffusers", "Autoencoder"]}, "pipeline"),
    ],
)
def test_what_is_not_understood_is_unknown(config, cause):
    sizing = sized(config)
    assert (sizing.total, sizing.basis, sizing.gpus) == (None, None, [])
    assert cause in sizing.notes[0]


def test_harmless_keys_and_a_known_class_do_not_stop_the_count():
    assert sized(DENSE | {"model_type": "wren", "resid_pdrop": 0.1, "memory_slots": 0}).total == DENSE_TOTAL


def test_gguf_metadata_gives_its_total_and_nothing_of_its_architectures_defaults():
    gguf = {"total": 1234567, "architecture": "llama", "context_length": 4096}
    sizing = size_model("lab/wren-GGUF", gguf, Published(gguf=gguf))
    assert (sizing.total, sizing.context, sizing.cache) == (1234567, 4096, None)
    assert architecture_summary(gguf)["layers"] is None


def test_modules_left_unquantised_stay_at_16_bits():
    quantised = {"quant_method": "mxfp4", "modules_to_not_convert": ["model.layers.*.self_attn"]}
    blocks = 2 * 3 * 64 * 128
    assert (
        sized(DENSE | {"quantization_config": quantised}).weights.size == blocks * 4.25 / 8 + (DENSE_TOTAL - blocks) * 2
    )


def test_weights_are_not_estimated_in_a_format_whose_bits_vary():
    sizing = sized(DENSE | {"quantization_config": {"quant_method": "gptq", "bits": 4, "group_size": -1}})
    assert (sizing.total, sizing.weights, sizing.gpus) == (DENSE_TOTAL, None, [])


@pytest.mark.parametrize(("gigabytes", "count"), [(72, 1), (73, 2), (200, 4), (600, 16)])
def test_gpus_come_in_usable_counts(gigabytes, count):
    assert next(fit.count for fit in gpus_for(gigabytes * 10**9) if fit.gpu == "H100") == count


SCALARS = st.none() | st.booleans() | st.integers(-2, 40) | st.floats() | st.text(max_size=3)
VALUES = (
    SCALARS
    | st.lists(SCALARS | st.lists(SCALARS, max_size=1), max_size=3)
    | st.dictionaries(st.text(max_size=2), SCALARS, max_size=2)
)


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(
    st.sampled_from([DENSE, SPARSE, LATENT, HYBRID, WRAPPED]),
    st.dictionaries(st.sampled_from(sorted(meanings())), VALUES, max_size=6),
)
def test_a_malformed_config_never_crashes(base, damage):
    config = base | damage
    total = sized(config).total
    assert total is None or total > 0
    json.dumps(architecture_summary(config), allow_nan=False)
    techniques_in(config)
    diff_configs(base, config)
    assert diff_configs(config, config).identical
