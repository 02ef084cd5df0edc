"""The weights of an image encoder, and of the projector that joins it to the language model."""

from typing import Any

from assay.release.sizing.shapes import Shapes, UnknownShapeError
from assay.release.sizing.terms import NOTHING, Term, term

SPELLINGS = {
    "width": ("embed_dim", "vt_hidden_size", "hidden_size"),
    "depth": ("depth", "vt_num_hidden_layers", "num_hidden_layers"),
    "inner": ("vt_intermediate_size", "intermediate_size"),
}


def image_encoder(shapes: Shapes) -> Term:
    """A vision transformer, without its biases and norms."""
    view = shapes.view
    wrapper = view.wrapper_traits or {}
    if not view.part("vision_config"):
        if "projector" in wrapper:
            raise UnknownShapeError("it does not describe its image encoder")
        return NOTHING
    if "projector" not in wrapper:
        raise UnknownShapeError("its image encoder is of an unknown kind")
    view.consulted |= dict.fromkeys(view.keys_of(*(f"vision_config.{n}" for ns in SPELLINGS.values() for n in ns)))
    vision = wrapper.get("vision", {}) | view.part("vision_config")
    width, depth = _needed(vision, "width"), _needed(vision, "depth") + _size(vision, "num_global_layers")
    inner = _size(vision, *SPELLINGS["inner"]) or _size(vision, "mlp_ratio") * width or _needed(vision, "inner")
    blocks = depth * (4 * width * width + (3 if vision.get("gated_mlp") else 2) * width * inner)
    patch = _needed(vision, "patch_size")
    patches = 3 * patch * patch * (_size(vision, "temporal_patch_size") or 1) * width
    return blocks + patches + _positions(vision) * width + _projector(wrapper["projector"], shapes, vision)


def _size(vision: dict[str, Any], *names: str) -> Term:
    return term(next((vision[name] for name in names if type(vision.get(name)) is int and vision[name] > 0), 0))


def _needed(vision: dict[str, Any], name: str) -> Term:
    if not (size := _size(vision, *SPELLINGS.get(name, (name,)))):
        raise UnknownShapeError("it leaves out a dimension of its image encoder")
    return size


def _positions(vision: dict[str, Any]) -> Term:
    if vision.get("learned_positions") is False:
        return NOTHING
    side = term(_size(vision, "image_size").value // _needed(vision, "patch_size").value)
    grid = _size(vision, "init_pos_emb_height") * _size(vision, "init_pos_emb_width")
    return _size(vision, "num_position_embeddings") or grid or side * side


def _projector(kind: str, shapes: Shapes, vision: dict[str, Any]) -> Term:
    width, text = _needed(vision, "width"), shapes["hidden_size"]
    match kind:
        case "linear":
            return width * text
        case "mlp":
            return (width + text) * text
        case "shuffle":
            side = shapes.maybe("scale_factor") or term(2)
            return side * side * width * text
        case "merge-then-mlp":
            side = shapes["spatial_merge_size"]
            return side * side * width * width + (width + text) * text
        case "merger":
            side, taps = _size(vision, "spatial_merge_size") or term(2), vision.get("deepstack_visual_indexes")
            merged = side * side * width
            return (1 + (len(taps) if isinstance(taps, list) else 0)) * merged * (merged + text)
        case "tiled":
            ratios = vision.get("supported_aspect_ratios")
            tiles = (1 + (len(ratios) if isinstance(ratios, list) else 0)) * _needed(vision, "max_num_tiles")
            return _needed(vision, "vision_output_dim") * text + tiles * _positions(vision) * width
        case _:
            inner, out = _needed(vision, "projector_input_dim"), _needed(vision, "vision_output_dim")
            return _needed(vision, "inner") * inner + inner * out + out * text
