import pytest

from assay.release.sizing import Published, size_model
from assay.sources.tensors import folder_tensors
from tests.support.checkpoints import DENSE, DENSE_TOTAL, dense_tensors, safetensors

UNKNOWN = DENSE | {"model_type": "wren", "architectures": ["WrenForCausalLM"]}


@pytest.fixture
def sized(tmp_path):
    def size(config, tensors):
        (tmp_path / "model.safetensors").write_bytes(safetensors(tensors))
        return size_model("lab/wren", config, Published(tensors=folder_tensors(tmp_path)))

    return size


def test_tensors_and_config_agree_by_component(sized):
    sizing = sized(DENSE, dense_tensors())
    assert (sizing.basis, sizing.total, sizing.weights.size) == ("tensors", DENSE_TOTAL, 2 * DENSE_TOTAL)
    for component, share in size_model("lab/wren", DENSE).count.components.items():
        assert sizing.count.of(component) == share.count


@pytest.mark.parametrize(
    ("quantisation", "tensors"),
    [
        (
            {"quant_method": "gptq", "bits": 4},
            {
                "qweight": ("I32", (8, 64)),
                "qzeros": ("I32", (1, 8)),
                "scales": ("F16", (1, 64)),
                "g_idx": ("I32", (64,)),
            },
        ),
        ({"quant_method": "fp8"}, {"weight": ("F8_E4M3", (64, 64)), "weight_scale_inv": ("F32", (2, 2))}),
        ({"quant_method": "mxfp4"}, {"up_blocks": ("U8", (64, 2, 16)), "up_scales": ("U8", (64, 2))}),
        (
            {"quant_algo": "NVFP4"},
            {"weight": ("U8", (64, 32)), "weight_scale": ("F8_E4M3", (64, 4)), "weight_scale_2": ("F32", ())},
        ),
        (
            {"load_in_4bit": True},
            {"weight": ("U8", (2048, 1)), "weight.absmax": ("F32", (64,)), "weight.quant_state.nf4": ("U8", (70,))},
        ),
        ({"bits": 8}, {"weight": ("U32", (64, 16)), "scales": ("F16", (64, 1)), "biases": ("F16", (64, 1))}),
        (
            {"config_groups": {"group_0": {"weights": {"num_bits": 4}}}},
            {"weight_packed": ("I32", (64, 8)), "weight_shape": ("I32", (2,))},
        ),
    ],
)
def test_packed_weights_are_unpacked_and_their_scales_left_out(sized, quantisation, tensors):
    named = {f"layers.0.mlp.{name}": entry for name, entry in tensors.items()}
    assert sized({"model_type": "wren", "quantization_config": quantisation}, named).total == 64 * 64


def test_unexplained_packing_falls_back_to_the_config(sized):
    sizing = sized(DENSE, {"model.layers.0.mlp.codes": ("U8", (64, 16))})
    assert (sizing.basis, sizing.total) == ("config", DENSE_TOTAL)
    assert "packed" in sizing.notes[0]


def test_a_tied_head_that_is_stored_twice_counts_once(sized):
    assert sized(DENSE | {"tie_word_embeddings": True}, dense_tensors()).total == DENSE_TOTAL - 6400


def test_extra_prediction_layers_are_counted_apart(sized):
    tensors = dense_tensors() | {"model.layers.2.eh_proj.weight": ("BF16", (64, 128))}
    sizing = sized(DENSE | {"num_nextn_predict_layers": 1}, tensors)
    assert (sizing.total, sizing.count.extra_prediction) == (DENSE_TOTAL, 64 * 128)


def test_active_parameters_follow_from_the_expert_tensors(sized):
    tensors = {f"layers.0.mlp.experts.{index}.up.weight": ("BF16", (10, 10)) for index in range(8)}
    tensors["layers.0.mlp.shared_experts.up.weight"] = ("BF16", (10, 5))
    sizing = sized({"num_experts": 8, "num_experts_per_tok": 2}, tensors)
    assert (sizing.total, sizing.active) == (850, 250)
    assert sized({"moe_width": 8}, {"layers.0.bank": ("BF16", (8, 8))}).active is None


def test_the_stored_format_beats_the_configs(sized):
    tensors = {name: ("F32", shape) for name, (_, shape) in dense_tensors().items()}
    assert sized(DENSE, tensors).weights.precision == "FP32"


def test_tensors_settle_keys_about_shapes_but_not_about_windows(sized):
    assert sized(UNKNOWN | {"kv_groups": 2}, dense_tensors()).cache.per_token == 256
    assert sized(UNKNOWN | {"attention_window": 16}, dense_tensors()).cache is None
    gated = dense_tensors() | {"model.layers.0.self_attn.decay_proj.weight": ("BF16", (64, 64))}
    assert sized(UNKNOWN | {"kv_groups": 2}, gated).cache is None


def test_tensors_give_each_layers_kind_and_width(sized):
    tensors = {name: entry for name, entry in dense_tensors().items() if "0.self_attn" not in name}
    tensors |= {"model.layers.0.mixer.A_log": ("F32", (8,)), "model.layers.0.mixer.D": ("F32", (8,))}
    tensors["model.layers.1.self_attn.v_proj.weight"] = ("BF16", (8, 64))
    sizing = sized(UNKNOWN | {"attention_every": 2}, tensors)
    assert [layer.mixer for layer in sizing.layers] == ["state-space", "full"]
    assert (sizing.cache.per_token, sizing.cache.state_left_out) == (2 * (32 + 8), True)


def test_the_format_named_is_that_of_the_linear_layers(sized):
    tensors = {"embed_tokens.weight": ("BF16", (9000, 64)), "layers.0.mlp.up_proj.qweight": ("I32", (64, 8))}
    sizing = sized({"quantization_config": {"quant_method": "awq", "bits": 4}}, tensors)
    assert (sizing.weights.precision, sizing.weights.size) == ("INT4", 9000 * 64 * 2 + 64 * 8 * 4)


def test_four_bit_weights_may_be_stored_as_floats(sized):
    tensors = {"layers.0.mlp.up.weight": ("BF16", (1024, 1)), "layers.0.mlp.up.weight.absmax": ("F32", (64,))}
    assert sized({"quantization_config": {"load_in_4bit": True}}, tensors).total == 4096


def test_scales_tell_several_widths_apart(sized):
    groups = {f"group_{n}": {"weights": {"num_bits": bits, "group_size": 32}} for n, bits in enumerate((8, 4))}
    tensors = {}
    for module, columns in (("self_attn.q_proj", 16), ("mlp.up_proj", 8)):
        tensors[f"layers.0.{module}.weight_packed"] = ("I32", (64, columns))
        tensors[f"layers.0.{module}.weight_scale"] = ("BF16", (64, 2))
    sizing = sized({"quantization_config": {"config_groups": groups}}, tensors)
    assert (sizing.total, sizing.weights.precision) == (2 * 64 * 64, "INT8 and INT4")


def test_bytes_are_summed_even_if_nothing_can_be_counted(sized):
    sizing = sized({"quantization_config": {"quant_method": "lattice"}}, {"layers.0.mlp.codes": ("U8", (64, 16))})
    assert (sizing.total, sizing.weights.size, sizing.weights.precision) == (None, 1024, "LATTICE")


def test_a_layer_with_two_attention_modules_gets_no_cache(sized):
    second = {name.replace("self_attn", "self_attn.1"): entry for name, entry in dense_tensors().items()}
    assert sized(UNKNOWN, dense_tensors() | second).cache is None
