"""The kinds of release. One release may be of several: a fine-tuned speech model, a quantised pipeline."""

from collections.abc import Callable
from dataclasses import dataclass

from assay.release.kinds.copies import describe_copy, list_gguf_files
from assay.release.kinds.derivatives import describe_adapter, describe_base
from assay.release.kinds.files import list_weight_files
from assay.release.kinds.modalities import (
    describe_audio_input,
    describe_embedding,
    describe_image_encoder,
    list_languages,
)
from assay.release.kinds.pipelines import describe_pipeline
from assay.release.kinds.quotes import WARNING
from assay.release.kinds.study import Study
from assay.release.repos import Repo
from assay.sources.model_names import parse_name

UNSPECIFIC_TASKS = (None, "text-generation", "text-classification")


@dataclass(frozen=True)
class Kind:
    name: str
    tasks: tuple[str, ...] = ()
    """The Hub's tasks that mark it."""
    words: tuple[str, ...] = ()
    """The words of a name that mark it, where the Hub gives no task or only that of the backbone."""
    marked: Callable[[Repo], bool] = lambda _: False
    """Whether the repo's files, config or declared base mark it."""
    steps: tuple[Callable[[Study], None], ...] = ()
    topics: tuple[str, ...] = ()
    """What to look for in the card's words: labels in topics.toml."""
    omits: tuple[str, ...] = ()
    """The usual rows that make no sense for it, unless a step gives its own."""

    def applies(self, repo: Repo) -> bool:
        named = repo.pipeline_tag in UNSPECIFIC_TASKS and not set(self.words).isdisjoint(parse_name(repo.id).words)
        return repo.pipeline_tag in self.tasks or named or self.marked(repo)


def _is_gguf_only(repo: Repo) -> bool:
    return any(path.endswith(".gguf") for path in repo.files) and not any(
        path.endswith((".safetensors", ".bin", ".pt", ".pth")) for path in repo.files
    )


def _is_adapter(repo: Repo) -> bool:
    return repo.config_file == "adapter_config.json" or repo.base_relation == "adapter"


KINDS = (
    Kind("copy", marked=lambda repo: repo.is_copy, steps=(describe_copy, list_weight_files), topics=(WARNING,)),
    Kind(
        "derivative",
        marked=lambda repo: bool(repo.base_model) and not repo.is_copy,
        steps=(describe_base,),
        topics=("Trained for",),
    ),
    Kind("adapter", marked=_is_adapter, steps=(describe_adapter,), omits=("Context", "Hardware")),
    Kind(
        "speech recognition",
        tasks=("automatic-speech-recognition",),
        words=("asr", "stt"),
        steps=(list_languages, describe_audio_input),
        topics=("Languages", "Audio length"),
        omits=("Context",),
    ),
    Kind(
        "audio generation",
        tasks=("text-to-speech", "text-to-audio", "audio-to-audio"),
        words=("tts",),
        steps=(list_languages, list_weight_files),
        topics=("Languages", "Voices", "Audio output", "Audio length"),
        omits=("Context", "Hardware"),  # a codec or vocoder runs beside the model that was sized
    ),
    Kind(
        "embedding",
        tasks=("feature-extraction", "sentence-similarity"),
        words=("embed", "embedding", "embeddings"),
        marked=lambda repo: "1_Pooling/config.json" in repo.files,
        steps=(describe_embedding, list_languages),
        topics=("Embedding", "Languages"),
    ),
    Kind(
        "reranker",
        tasks=("text-ranking",),
        words=("rerank", "reranker"),
        steps=(list_languages,),
        topics=("Languages",),
    ),
    Kind(
        "vision and language",
        tasks=("image-text-to-text", "image-to-text", "video-text-to-text", "visual-document-retrieval"),
        words=("ocr",),
        marked=lambda repo: "vision_config" in repo.config_values,
        steps=(describe_image_encoder,),
        topics=("Resolution", "Languages"),
    ),
    Kind(
        "vision",
        tasks=(
            "image-classification", "zero-shot-image-classification", "image-feature-extraction", "object-detection",
            "zero-shot-object-detection", "image-segmentation", "mask-generation", "depth-estimation",
            "video-classification", "keypoint-detection",
        ),
        steps=(describe_image_encoder,),
        topics=("Resolution",),
        omits=("Context",),
    ),
    Kind(
        "image or video generation",
        tasks=(
            "text-to-image", "image-to-image", "text-to-video", "image-to-video", "video-to-video", "image-to-3d",
            "text-to-3d", "image-text-to-image", "image-text-to-video", "unconditional-image-generation",
        ),
        marked=lambda repo: repo.is_pipeline,
        steps=(describe_pipeline, list_weight_files),
        topics=("Resolution",),
        omits=("Context", "Hardware"),  # memory goes with the resolution, and with what is offloaded
    ),
    Kind(
        "other signals",
        tasks=("time-series-forecasting", "robotics", "audio-classification", "voice-activity-detection"),
        omits=("Context",),
    ),
    Kind("gguf", marked=_is_gguf_only, steps=(list_gguf_files,)),
)  # fmt: skip
