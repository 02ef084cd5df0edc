"""The number format that a config gives for its linear layers."""

from assay.release.configs.view import ConfigView, whole_number

DTYPES = {"bfloat16": "BF16", "float16": "FP16", "float32": "FP32"}
QUANTISATION = ("quantization_config.", "quantization.", "compression_config.")


def is_quantised(view: ConfigView) -> bool:
    return any(name.startswith(QUANTISATION) for name in view.written)


def quantisation_values(view: ConfigView, *endings: str) -> list[int]:
    """The distinct numbers under such keys, smallest first. Groups of modules may each have their own."""
    held = (
        item.value for name, item in view.written.items() if name.startswith(QUANTISATION) and name.endswith(endings)
    )
    return sorted(set(map(whole_number, held)) - {0})


def weight_widths(view: ConfigView) -> list[int]:
    """Bits a quantised weight."""
    if view.get("quantization_config.load_in_4bit"):
        return [4]
    return quantisation_values(view, ".bits", ".weights.num_bits")


def format_of_width(view: ConfigView, bits: int) -> str:
    quantisation = view.part("quantization_config")
    said = " ".join(str(quantisation.get(key)) for key in ("quant_method", "quant_algo", "format", "mode")).upper()
    if family := next((name for name in (f"MXFP{bits}", f"NVFP{bits}") if name in said), None):
        return family
    if quantisation.get("load_in_4bit"):
        return "4-bit"
    floating = any(key.endswith("weights.type") and value == "float" for key, value in quantisation.items())
    return f"{'FP' if floating else 'INT'}{bits}"


def precision_of(view: ConfigView, *, with_experts: bool = True) -> str | None:
    """None for a quantisation that names no format: `torch_dtype` is then only that of what it left alone."""
    quantisation = view.part("quantization_config")
    algorithm, method = quantisation.get("quant_algo"), quantisation.get("quant_method")
    if not algorithm and (widths := weight_widths(view)):
        name = " and ".join(format_of_width(view, bits) for bits in widths)
    elif algorithm or method:
        name = "INT8" if quantisation.get("load_in_8bit") else str(algorithm or method).upper()
    else:
        dtype = view.get("torch_dtype")
        name = DTYPES.get(dtype, dtype) if isinstance(dtype, str) and not is_quantised(view) else ""
    experts = view.get("expert_dtype") if with_experts else None
    return f"{name} with {experts.upper()} experts" if name and experts and isinstance(experts, str) else name or None
