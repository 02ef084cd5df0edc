import math

import pytest

from assay.errors import UnreadableError
from assay.settings import Settings
from assay.sources.http import Fetcher
from assay.sources.hub import repo_info
from assay.sources.tensors import FIRST_READ, folder_tensors, hub_tensors
from tests.support.checkpoints import safetensors

INDEX = "model.safetensors.index.json"


def read(store, model_id):
    fetcher = Fetcher(Settings(), store)
    info = repo_info(fetcher, model_id)
    return hub_tensors(fetcher, model_id, info.revision, info.files)


def test_shards_are_read_by_range_and_once(web, store):
    experts = {f"mlp.experts.{index}.weight": ("BF16", (4, 4)) for index in range(3)}
    files = {
        INDEX: {"weight_map": {"a": "one.safetensors", "b": "two.safetensors"}},
        "one.safetensors": safetensors({"embed.weight": ("BF16", (1000, 200))}),
        "two.safetensors": safetensors(experts, metadata={"notes": "x" * FIRST_READ}),
        "consolidated.safetensors": safetensors({"copy": ("BF16", (9,))}),
    }
    web.publish("lab/wren", files=files)
    found = read(store, "lab/wren")
    assert [(item.name, item.copies, item.size) for item in found] == [
        ("embed.weight", 1, 400_000),
        ("mlp.experts.*.weight", 3, 32),
    ]
    assert read(store, "lab/wren") == found
    assert ["range" in seen.headers for seen in web.requests if seen.url.endswith(".safetensors")] == [True] * 3


def test_a_pipeline_is_read_part_by_part_without_its_variants(tmp_path):
    (tmp_path / "model_index.json").write_text("{}")
    for path in ("unet/diffusion_pytorch_model", "unet/diffusion_pytorch_model.fp16", "text_encoder/model", "merged"):
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / f"{path}.safetensors").write_bytes(safetensors({"w": ("F16", (2,))}))
    assert [item.name for item in folder_tensors(tmp_path)] == ["text_encoder/w", "unet/w"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("model.safetensors", b"version https://git-lfs.github.com/spec/v1\n", "LFS pointer"),
        ("model.safetensors", safetensors({"w": ("F16", (2,))})[:20], "no readable"),
        ("model.safetensors", b"", "no readable"),
        (INDEX, b"[]", "not a safetensors index"),
        (INDEX, b'{"weight_map": {"w": "../other.safetensors"}}', "outside its folder"),
        (INDEX, b'{"weight_map": {"w": "missing.safetensors"}}', "cannot be read"),
    ],
)
def test_a_broken_checkpoint_is_named(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UnreadableError, match=cause):
        folder_tensors(tmp_path)


@pytest.mark.hub
def test_the_real_hub(store, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", "https://huggingface.co")
    found = read(store, "HuggingFaceTB/SmolLM2-135M-Instruct")
    assert sum(math.prod(item.shape) * item.copies for item in found) == 134_515_008
