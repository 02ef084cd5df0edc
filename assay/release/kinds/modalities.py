"""Speech, embeddings and vision: what their configs and the card's front matter give."""

from assay.documents.plain import parse_json
from assay.release.anatomy.wording import plural
from assay.release.kinds.study import UNREADABLE, Study
from assay.release.repos import keep_config

MOST_LANGUAGES = 12
POOLING = {
    "pooling_mode_cls_token": "the first token",
    "pooling_mode_mean_tokens": "the mean of the tokens",
    "pooling_mode_max_tokens": "the maximum over the tokens",
    "pooling_mode_mean_sqrt_len_tokens": "a scaled sum of the tokens",
    "pooling_mode_weightedmean_tokens": "a weighted mean of the tokens",
    "pooling_mode_lasttoken": "the last token",
}


def list_languages(study: Study) -> None:
    """Makers often tag only a few of the languages, so the row says whose list it is."""
    tagged = study.card.front_matter.get("language")
    # YAML reads Norwegian's bare `no` as false.
    tags = ["no" if tag is False else tag for tag in (tagged if isinstance(tagged, list) else [tagged])]
    codes = list(dict.fromkeys(tag for tag in tags if isinstance(tag, str)))
    if codes:
        more = f" and {len(codes) - MOST_LANGUAGES} more" * (len(codes) > MOST_LANGUAGES)
        study.row("Languages", f"Tagged on the card: {', '.join(codes[:MOST_LANGUAGES])}{more}")


def describe_audio_input(study: Study) -> None:
    config = study.read_config("preprocessor_config.json")
    if config is None or not (rate := config.count("sampling_rate")):
        return
    text, inputs = f"Sampled at {rate:,} Hz", config.cite("sampling_rate")
    # Other models borrow this feature extractor, and its `chunk_length`, without being bound to one window.
    if (seconds := config.count("chunk_length")) and study.config.count("max_source_positions"):
        text += f", and read in windows of {seconds} seconds"
        inputs += config.cite("chunk_length")
    study.row("Audio input", text, inputs)


def describe_embedding(study: Study) -> None:
    """By the Sentence Transformers modules. A config's hidden size says nothing: a projection may follow it."""
    limits = study.read_config("sentence_bert_config.json")
    if limits and (tokens := limits.count("max_seq_length")):
        text = f"Sentence Transformers cuts input at {tokens:,} tokens by default"
        study.row("Context", text, limits.cite("max_seq_length"))
    text, inputs, how = "", [], ""
    for kind, folder in _modules(study):
        if kind in ("Transformer", "Normalize"):
            continue
        config = study.read_config(f"{folder}/config.json")
        key = {"Pooling": "word_embedding_dimension", "Dense": "out_features"}.get(kind, "")
        if config is None or not (size := config.count(key)):
            return
        if kind == "Pooling":
            modes = [mode for mode in POOLING if config.values.get(mode) is True]
            if len(modes) != 1:
                return
            how, inputs = f", pooled from {POOLING[modes[0]]}", config.cite(*modes)
        text, inputs = f"{size:,} dimensions", [*config.cite(key), *inputs]
    if how:
        study.row("Embedding", text + how, inputs)


def _modules(study: Study) -> list[tuple[str, str]]:
    """Each module's class and folder, in the order that a text passes them."""
    if "modules.json" not in study.repo.files:
        return []
    try:
        listed = parse_json(keep_config(study.context.fetcher, study.repo, "modules.json")[1])
    except UNREADABLE as error:
        study.profile.gaps.append(f"modules.json of {study.repo.id} could not be read. {error}")
        return []
    modules = [module for module in listed if isinstance(module, dict)] if isinstance(listed, list) else []
    return [(str(module.get("type")).rpartition(".")[2], str(module.get("path"))) for module in modules]


def describe_image_encoder(study: Study) -> None:
    """A config's `image_size` is left out: many encoders take other sizes, or several tiles of that one."""
    config = study.config
    prefix = "vision_config." if "vision_config" in config.values else ""
    # Beside a vocabulary, patches may go straight into the language model, whose layers are no encoder's.
    if not (patch := config.count(f"{prefix}patch_size")) or (not prefix and config.count("vocab_size")):
        return
    depths = [key for key in (f"{prefix}num_hidden_layers", f"{prefix}depth") if config.count(key)]
    layers = f"{plural(config.count(depths[0]) or 0, 'layer')}, on patches" if len(depths) == 1 else "Patches"
    study.row("Image encoder", f"{layers} of {patch} × {patch} pixels", config.cite(*depths, f"{prefix}patch_size"))
