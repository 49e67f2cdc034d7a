"""The `models` section."""

from typing import Literal

from tsuzuri.config.base import Section


class Models(Section):
    """`publisher` downloads a model into models/. `bundled` is the small copy for trials. Anything else is a path."""

    language: str = "publisher"
    """fastText's lid.176."""
    perplexity: str = "publisher"
    """A KenLM model, ARPA or binary. `bundled` is a toy whose scores mean nothing outside the sample."""
    perplexity_tokens: Literal["characters", "fugashi"] = "characters"
    """What the KenLM model was trained on."""
    five_class: str = "publisher"
    """A folder with the five-class NSFW model's TensorFlow.js files. It has no bundled copy."""
    open_nsfw: str = "publisher"
    """open_nsfw as an ONNX file."""
    faces: str = "publisher"
    """The face detector YuNet as an ONNX file, for the signal `faces` and `blur_faces`. It has no bundled copy."""
    quality: str | None = None
    """The path of a fastText classifier of text quality. Its score is the signal `quality`."""
    quality_labels: dict[str, float] = {}
    """The worth of each of its labels; the score is the expected worth. Swallow's models need none."""
    similarity: str | None = None
    """A CLIP-like model, by its hub name or a folder: google/siglip2-base-patch16-224. Needs the extra `similarity`."""
