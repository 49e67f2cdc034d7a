"""A CLIP-like model on PyTorch, which turns pictures and texts into unit vectors of one space."""

import logging
import threading
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.images.sessions import Lazy
from tsuzuri.signals.pictures import SIMILARITY

LONGEST_TEXT = 2000
"""Characters. No such model reads this far, and the tokenizer need not."""

Vectors = NDArray[np.float32]
Prepared = NDArray[np.uint8]
"""A picture of the model's size: height × width × colour."""


class _Preprocessing:
    """What the model's image processor does. That one holds Python's lock for longer than a GPU takes for a picture."""

    def __init__(self, processor: Any) -> None:
        self._processor = processor
        ramps = [Image.linear_gradient("L").rotate(angle) for angle in (0, 30, 90)]
        trial = Image.merge("RGB", ramps).resize((331, 250))
        expected = processor(images=[trial], return_tensors="pt")["pixel_values"]
        if not (processor.size and self.normalised([self.resized(trial)], "cpu").allclose(expected, atol=1e-4)):
            raise ValueError("its image processor does more than resize, crop and normalise")

    def resized(self, picture: Image.Image) -> Prepared:
        size, resample = self._processor.size, self._processor.resample
        if not size.shortest_edge:
            return np.asarray(picture.resize((size.width, size.height), resample))
        width, height = (size.shortest_edge * side // min(picture.size) for side in picture.size)
        crop = self._processor.crop_size
        left, top = (width - crop.width) // 2, (height - crop.height) // 2
        return np.asarray(picture.resize((width, height), resample))[top : top + crop.height, left : left + crop.width]

    def normalised(self, pictures: Sequence[Prepared], device: str) -> Any:
        import torch

        pixels = torch.from_numpy(np.stack(pictures)).to(device) * self._processor.rescale_factor
        mean, deviation = (pixels.new_tensor(each) for each in (self._processor.image_mean, self._processor.image_std))
        return ((pixels - mean) / deviation).permute(0, 3, 1, 2).contiguous()


class _Loaded(NamedTuple):
    model: Any
    tokenizer: Any
    preprocessing: _Preprocessing


class Encoder:
    """Loads the model at first use, onto a GPU when there is one. Threads may share it."""

    def __init__(self, folder: Path, checksum: str, threads: int) -> None:
        # A build's suffix, as in 2.9.1+cpu, says only where it runs.
        versions = (f"{name}{version(name).partition('+')[0]}" for name in ("torch", "transformers", "pillow"))
        self.name = "-".join([checksum, f"r{SIMILARITY.revision}", *versions])
        """All that its vectors depend on."""
        self._folder, self._threads = folder, threads
        self._loaded, self._tokenizing = Lazy(self._load), threading.Lock()

    @property
    def device(self) -> str:
        return str(self._loaded.get().model.device.type)

    def dimensions(self) -> int:
        return int(self.of_texts([""]).shape[1])

    def prepare(self, picture: Image.Image) -> Prepared:
        return self._loaded.get().preprocessing.resized(picture)

    def of_pictures(self, prepared: Sequence[Prepared]) -> Vectors:
        model, _, preprocessing = self._loaded.get()
        return self._embedded(model.get_image_features, pixel_values=preprocessing.normalised(prepared, self.device))

    def of_texts(self, texts: Sequence[str]) -> Vectors:
        """In lower case and padded to the full length, as SigLIP was trained."""
        import torch

        model, tokenizer, _ = self._loaded.get()
        length = min(tokenizer.model_max_length, model.config.text_config.max_position_embeddings)
        lowered = [text[:LONGEST_TEXT].lower() for text in texts]
        with self._tokenizing:
            tokens = tokenizer(lowered, padding="max_length", truncation=True, max_length=length)
        inputs = {name: torch.from_numpy(np.array(rows)).to(self.device) for name, rows in tokens.items()}
        return self._embedded(model.get_text_features, **inputs)

    def _embedded(self, tower: Callable[..., Any], **inputs: object) -> Vectors:
        import torch

        with torch.inference_mode():
            vectors: Vectors = torch.nn.functional.normalize(tower(**inputs).pooler_output).cpu().numpy()
        if not np.isfinite(vectors).all():
            raise self._broken("it gives values that are no numbers")
        return vectors

    def _load(self) -> _Loaded:
        import torch
        import transformers

        torch.set_num_threads(self._threads)
        # In full precision on a GPU too, so that a picture's verdict does not depend on where it was embedded.
        torch.backends.cudnn.allow_tf32 = False
        transformers.logging.disable_progress_bar()
        # It warns of the token ids in SigLIP's default config, which the model's own replaces.
        transformers.logging.get_logger("transformers.configuration_utils").setLevel(logging.ERROR)
        local: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
        try:
            model = transformers.AutoModel.from_pretrained(
                self._folder, dtype=torch.float32, use_safetensors=True, **local
            )
            if not (hasattr(model, "get_image_features") and hasattr(model, "get_text_features")):
                raise ValueError(f"a {type(model).__name__} does not embed both pictures and texts")
            processor = transformers.AutoProcessor.from_pretrained(self._folder, backend="pil", **local)
            tokenizer, preprocessing = processor.tokenizer, _Preprocessing(processor.image_processor)
        except MemoryError:
            raise
        except Exception as error:  # The loaders' exceptions share no narrower base.
            raise self._broken(" ".join(str(error).split())) from None
        return _Loaded(model.to("cuda" if torch.cuda.is_available() else "cpu").eval(), tokenizer, preprocessing)

    def _broken(self, why: str) -> TsuzuriError:
        return TsuzuriError(f"{self._folder} is not a working CLIP-like model ({why}). Check models.similarity.")
