import json

import pytest

from assay.release.configs import architecture_summary, diff_configs, techniques_in
from assay.release.configs.values import value_text
from tests.support.checkpoints import DENSE, LATENT, SPARSE


def test_bookkeeping_and_written_defaults_are_no_change():
    new = DENSE | {"transformers_version": "9.1", "eos_token_id": 7, "head_dim": 16, "rope_scaling": None}
    diff = diff_configs(DENSE, new)
    assert diff.identical
    assert diff.as_metadata() == {}
    assert diff.bookkeeping == ["eos_token_id", "transformers_version"]
    assert [(change.key, change.kind) for change in diff.entries] == [("head_dim", "restated")]


def test_added_removed_and_changed_keys_are_grouped_and_explained():
    old = DENSE | {"seq_aux": True}
    diff = diff_configs(old, DENSE | {"hidden_size": 128, "head_dim": 16, "index_topk": 512})
    assert diff.as_metadata() == {
        "head_dim": "16 (implied) -> 16 (no effect)",
        "index_topk": "absent -> 512",
        "seq_aux": "true -> absent",
        "hidden_size": "64 -> 128",
    }
    assert [(c.group, c.may_be_default) for c in diff.changes] == [
        ("attention", True),
        ("experts", True),
        ("size", False),
    ]
    assert diff.by_group()["size"][0].meaning == "width of each token's vector"


def test_an_omitted_key_is_compared_by_its_default():
    diff = diff_configs(DENSE | {"tie_word_embeddings": True}, DENSE)
    assert diff.as_metadata() == {"tie_word_embeddings": "true -> false (implied)"}


def test_an_unknown_architecture_is_given_no_traits():
    old = DENSE | {"model_type": "wren", "architectures": ["WrenForCausalLM"]}
    assert diff_configs(old, old | {"use_qk_norm": True}).as_metadata() == {"use_qk_norm": "absent -> true"}


def test_moving_under_a_wrapper_leaves_the_real_changes():
    text = DENSE | {"max_position_embeddings": 131072, "num_beams": 1}
    vision = {"hidden_size": 32, "patch_size": 14}
    diff = diff_configs(DENSE, {"model_type": "llava", "text_config": text, "vision_config": vision})
    assert {"text_config.max_position_embeddings", "vision_config", "model_type"} <= diff.as_metadata().keys()
    assert len(diff.changes) <= 4
    assert diff.renamed["hidden_size"] == "text_config.hidden_size"


def test_renamed_keys_are_aligned():
    old = DENSE | {"rope_theta": 5e5, "rope_scaling": {"type": "yarn", "factor": 4}}
    new = {key: value for key, value in DENSE.items() if key != "torch_dtype"}
    new |= {"dtype": "bfloat16", "rope_parameters": {"rope_theta": 500000, "rope_type": "yarn", "factor": 8.0}}
    assert diff_configs(old, new).as_metadata() == {"rope_parameters.factor": "4 -> 8"}


def test_params_json_is_compared_with_config_json():
    params = {"dim": 64, "n_layers": 3, "n_heads": 4, "n_kv_heads": 2, "hidden_dim": 128, "vocab_size": 100}
    sizes = diff_configs(DENSE, params).by_group()["size"]
    assert [(change.key, change.old, change.new) for change in sizes] == [("n_layers", "2", "3")]


def test_a_switched_off_key_has_no_effect():
    old = DENSE | {"use_sliding_window": False, "sliding_window": 4096}
    assert diff_configs(old, old | {"sliding_window": None}).identical


def test_what_the_architectures_imply_is_shown_but_is_not_a_key():
    diff = diff_configs(DENSE, DENSE | {"model_type": "olmo2"})
    assert [change.name for change in diff.changes if change.kind == "implied"] == ["use_qk_norm"]
    assert list(diff.as_metadata()) == ["model_type"]


def test_quantising_keeps_the_architecture():
    diff = diff_configs(DENSE, DENSE | {"quantization_config": {"quant_method": "awq", "bits": 4}})
    assert diff.same_architecture
    assert not diff.identical


def test_one_value_written_in_several_ways_is_one_value():
    old = DENSE | {"limit": [0.0, float("inf")], "num_key_value_heads": [2, 2], "odd": float("nan")}
    assert diff_configs(old, old | {"num_key_value_heads": 2, "limit": [0, {"__float__": "Infinity"}]}).identical


def test_a_reordered_list_is_not_shown_as_unchanged():
    kinds = ["a", "b", "b", "a", "a", "b", "a", "b", "b", "b", "a"]
    (change,) = diff_configs({"layer_types": kinds}, {"layer_types": kinds[::-1]}).changes
    assert change.old != change.new


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (["near", "near", "far"] * 4, "(near ×2, far) ×4"),
        ([0] * 3 + [1] * 20, "0 ×3, 1 ×20"),
        (list(range(3, 60, 4)), "from 3 to 59 in steps of 4"),
        ([{"width": index % 2} for index in range(12)], "12 entries of 2 kinds"),
        ([128, 128], "[128, 128]"),
    ],
)
def test_lists_are_summarised(value, text):
    assert value_text(value) == text


def test_techniques_name_the_keys_that_prove_them():
    config = {"text_config": SPARSE | {"rope_scaling": {"rope_type": "yarn"}, "num_nextn_predict_layers": 0}}
    found = {technique.acronym: technique.keys for technique in techniques_in(config)}
    assert found.keys() == {"GQA", "MoE", "RoPE", "YaRN", "SwiGLU", "RMSNorm"}
    assert found["MoE"] == ("text_config.num_local_experts", "text_config.num_experts_per_tok")


def test_a_config_does_not_prove_what_it_switches_off_or_replaces():
    found = {
        technique.acronym for technique in techniques_in(LATENT | {"sliding_window": 9, "use_sliding_window": False})
    }
    assert "MLA" in found
    assert not found & {"GQA", "SWA"}


def test_the_summary_is_strict_json_and_guesses_nothing():
    summary = architecture_summary({"model_type": "wren", "hidden_size": float("inf"), "num_layers": 3})
    known = {name: value for name, value in json.loads(json.dumps(summary, allow_nan=False)).items() if value}
    assert known == {
        "model_type": "wren",
        "layers": 3,
        "num_hidden_layers": 3,
        "type": "wren",
    }


@pytest.mark.shared
def test_the_corpus_keys_are_met(shared):
    keys = [json.loads(path.read_text()) for path in (shared / "keys" / "releases").iterdir()]
    for key in (key for key in keys if key["config_changed"] is not None):
        paths = [shared / "corpus" / "hub" / model / "config.json" for model in (key["predecessor"][0], key["model"])]
        listed = diff_configs(*(json.loads(path.read_text()) for path in paths)).as_metadata()
        assert bool(listed) == bool(key["config_changed"])
        assert {name.split(".")[-1] for name in key["config_changed"]} <= {name.split(".")[-1] for name in listed}


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"no_rope_layers": [1, 1]}, "RoPE"),
        ({"no_rope_layers": [1, 0]}, "RoPE in some layers"),
        ({"no_rope_layer_interval": 2}, "RoPE in some layers"),
        ({"layers_without_rope": [1]}, "RoPE in some or all layers"),
    ],
)
def test_rope_is_not_said_of_every_layer_where_a_key_may_say_otherwise(keys, said):
    assert architecture_summary(DENSE | {"rope_theta": 10000} | keys)["positions"] == said
