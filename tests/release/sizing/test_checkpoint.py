import pytest

from assay.release.sizing import size_model
from assay.sources.tensors import folder_tensors
from tests.support.checkpoints import DENSE, DENSE_TOTAL, dense_tensors, safetensors

UNKNOWN = DENSE | {"model_type": "wren", "architectures": ["WrenForCausalLM"]}


@pytest.fixture
def sized(tmp_path):
    def size(config, tensors):
        (tmp_path / "model.safetensors").write_bytes(safetensors(tensors))
        return size_model("lab/wren", config, tensors=folder_tensors(tmp_path))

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


def test_an_unlisted_architecture_gets_a_cache_only_if_its_tensors_fit_the_formula(sized):
    assert sized(UNKNOWN, dense_tensors()).cache.per_token == 256
    other = sized(UNKNOWN, dense_tensors() | {"model.layers.0.self_attn.extra.weight": ("BF16", (64, 64))})
    assert (other.total, other.cache) == (DENSE_TOTAL + 4096, None)
