"""A CLIP-like model on PyTorch, which turns pictures and texts into unit vectors of one space."""

import threading
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tsuzuri.core.errors import TsuzuriError

LONGEST_TEXT = 2000
"""Characters. No such model reads this far, and the tokenizer need not."""

Vectors = NDArray[np.float32]
Prepared = Mapping[str, NDArray[np.generic]]
"""The model's inputs for a batch of one picture."""


class _Loaded(NamedTuple):
    model: Any
    tokenizer: Any
    image_processor: Any


class Encoder:
    """Loads the model at first use, onto a GPU when there is one. Threads may share it."""

    def __init__(self, folder: Path, checksum: str, threads: int) -> None:
        # A build's suffix, as in 2.9.1+cpu, says only where it runs.
        versions = (f"{name}{version(name).partition('+')[0]}" for name in ("torch", "transformers", "pillow"))
        self.name = "-".join([checksum, "r1", *versions])
        """All that its vectors depend on. Raise the `r` when the code gives other ones."""
        self._folder, self._threads = folder, threads
        self._parts: _Loaded | None = None
        self._loading, self._tokenizing = threading.Lock(), threading.Lock()

    @property
    def device(self) -> str:
        return str(self._loaded.model.device.type)

    def dimensions(self) -> int:
        return int(self.of_texts([""]).shape[1])

    def prepare(self, picture: Image.Image) -> Prepared:
        return dict(self._loaded.image_processor(images=[picture], return_tensors="np"))

    def of_pictures(self, prepared: Sequence[Prepared]) -> Vectors:
        inputs = {name: np.concatenate([each[name] for each in prepared]) for name in prepared[0]}
        return self._embedded(self._loaded.model.get_image_features, inputs)

    def of_texts(self, texts: Sequence[str]) -> Vectors:
        """In lower case and padded to the full length, as SigLIP was trained."""
        model, tokenizer, _ = self._loaded
        length = min(tokenizer.model_max_length, model.config.text_config.max_position_embeddings)
        lowered = [text[:LONGEST_TEXT].lower() for text in texts]
        with self._tokenizing:
            inputs = tokenizer(lowered, padding="max_length", truncation=True, max_length=length)
        return self._embedded(model.get_text_features, {name: np.array(rows) for name, rows in inputs.items()})

    def _embedded(self, tower: Any, inputs: Prepared) -> Vectors:
        import torch

        with torch.inference_mode():
            tensors = {name: torch.from_numpy(array).to(self._loaded.model.device) for name, array in inputs.items()}
            vectors: Vectors = torch.nn.functional.normalize(tower(**tensors).pooler_output).cpu().numpy()
        if not np.isfinite(vectors).all():
            raise self._broken("it gives values that are no numbers")
        return vectors

    @property
    def _loaded(self) -> _Loaded:
        with self._loading:
            self._parts = self._parts or self._load()
            return self._parts

    def _load(self) -> _Loaded:
        import torch
        import transformers

        torch.set_num_threads(self._threads)
        # In full precision on a GPU too, so that a picture's verdict does not depend on where it was embedded.
        torch.backends.cudnn.allow_tf32 = False
        transformers.logging.disable_progress_bar()
        # It warns of token ids in SigLIP's default config, which the model's own replaces.
        transformers.logging.get_logger("transformers.configuration_utils").setLevel("ERROR")
        local: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
        try:
            model = transformers.AutoModel.from_pretrained(
                self._folder, dtype=torch.float32, use_safetensors=True, **local
            )
            if not (hasattr(model, "get_image_features") and hasattr(model, "get_text_features")):
                raise ValueError(f"a {type(model).__name__} does not embed both pictures and texts")
            processor = transformers.AutoProcessor.from_pretrained(self._folder, backend="pil", **local)
            tokenizer, image_processor = processor.tokenizer, processor.image_processor
        except MemoryError:
            raise
        except Exception as error:  # The loaders' exceptions share no narrower base.
            raise self._broken(" ".join(str(error).split())) from None
        return _Loaded(model.to("cuda" if torch.cuda.is_available() else "cpu").eval(), tokenizer, image_processor)

    def _broken(self, why: str) -> TsuzuriError:
        return TsuzuriError(f"{self._folder} is not a working CLIP-like model ({why}). Check models.similarity.")
