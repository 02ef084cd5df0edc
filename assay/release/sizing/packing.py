"""How many parameters a stored tensor holds, and in which number format."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from assay.release.configs.precision import format_of_width, quantisation_values, weight_widths
from assay.release.configs.view import ConfigView
from assay.release.sizing.shapes import UnknownShapeError
from assay.sources.tensors import Tensors

INTEGER_BITS = {"I8": 8, "U8": 8, "I16": 16, "U16": 16, "I32": 32, "U32": 32}
FLOATS = {"F32": "FP32", "F16": "FP16", "BF16": "BF16", "F8_E4M3": "FP8", "F8_E5M2": "FP8", "F4": "FP4"}
BUFFER = re.compile(r"(inv_freq|position_ids|masked_bias|running_(mean|var)|\.(attn|attention)\.bias|tid2eid)$")
QUANTISATION_DATA = re.compile(
    r"(qzeros|g_idx|[._]scales|\.biases|\.SCB|weight_(shape|format)|zero_point|(weight|input|output|[kv]|act)_(global_)?"
    r"q?scale(_inv|_2)?|_scale_inv|\.qscale_\w+|absmax|quant_map|quant_state\.\w+)$"
)


@dataclass(frozen=True)
class Unpacked:
    tensors: Tensors
    parameters: int
    """In all the copies."""
    format: str
    packed: bool = False


def unpack(checkpoint: Sequence[Tensors], view: ConfigView) -> list[Unpacked]:
    """Without scales and buffers. Raises UnknownShapeError for packing that the config does not explain."""
    unpacker = _Unpacker(checkpoint, view)
    return [unpacker.unpacked(tensors) for tensors in checkpoint if unpacker.holds_parameters(tensors)]


class _Unpacker:
    def __init__(self, checkpoint: Sequence[Tensors], view: ConfigView) -> None:
        self.view, self.by_name = view, {tensors.name: tensors for tensors in checkpoint}
        self.widths, self.groups = weight_widths(view), quantisation_values(view, ".group_size")
        self.formats = {bits: format_of_width(view, bits) for bits in (4, *self.widths)}
        named = [view.get(f"quantization_config.{key}") for key in ("quant_method", "quant_algo")]
        self.all_fp4, self.fp4_experts = "fp4" in str(named).lower(), view.get("expert_dtype") == "fp4"

    def holds_parameters(self, tensors: Tensors) -> bool:
        name = tensors.name
        is_scale = name.endswith(".scale") and f"{name.removesuffix('scale')}weight" in self.by_name
        return not (
            tensors.dtype in ("BOOL", "I64") or is_scale or BUFFER.search(name) or QUANTISATION_DATA.search(name)
        )

    def unpacked(self, tensors: Tensors) -> Unpacked:
        elements, name = math.prod(tensors.shape) * tensors.copies, tensors.name
        if f"{name}.absmax" in self.by_name:  # bitsandbytes packs four-bit weights into any dtype, floats too
            return Unpacked(tensors, tensors.size * tensors.copies * 2, "4-bit", packed=True)
        if tensors.dtype not in INTEGER_BITS:
            return Unpacked(tensors, elements, FLOATS.get(tensors.dtype, tensors.dtype))
        if self.fp4_experts and "experts" in name:
            bits, number_format = 4, "FP4"
        elif bits := self._bits(tensors):
            number_format = self.formats[bits]
        elif tensors.dtype == "I8" and name.endswith("weight"):
            return Unpacked(tensors, elements, "INT8")
        else:
            raise UnknownShapeError("its weights are packed in a way that the config does not explain")
        return Unpacked(tensors, elements * INTEGER_BITS[tensors.dtype] // bits, number_format, packed=True)

    def _bits(self, tensors: Tensors) -> int:
        if len(self.widths) <= 1:
            return 4 if self.all_fp4 else next(iter(self.widths), 0)
        # With several widths, the scales tell which this is: there is one for each group of weights.
        module = tensors.name.rpartition(".")[0]
        scales = self.by_name.get(f"{module}.weight_scale") or self.by_name.get(f"{module}.scales")
        stored = math.prod(tensors.shape) * INTEGER_BITS[tensors.dtype]
        groups = math.prod(scales.shape) if scales else 0
        fitting = {bits for bits in self.widths for size in self.groups if bits * size * groups == stored}
        return fitting.pop() if len(fitting) == 1 else 0
