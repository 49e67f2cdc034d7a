"""Matching pictures with their text, against the model alone, in wall time. It uses a GPU when there is one.

    python benchmarks/similarity.py [MODEL_FOLDER] [--documents 2000] [--threads 8]

Without a folder it builds SigLIP 2 base with random weights and a tokenizer of single characters, which take the same
work. Each document has three generated JPEGs of 640 × 480 and twenty sentences. Matching is all of the stage but
judging the documents and writing its table: reading, decoding, tokenizing, embedding, storing, and the cosines.
"""

import argparse
import hashlib
import json
import os
import random
import tempfile
import time
from pathlib import Path

import numpy as np
import tokenizers
import torch
import transformers
from PIL import Image

from tsuzuri.core.documents import image_segment, text_segment
from tsuzuri.images.embedder import PACE, Embedder
from tsuzuri.images.encoder import Encoder
from tsuzuri.images.text_matching import illustrated, matches

KANA = [chr(code) for code in range(ord("ぁ"), ord("ん"))]
PICTURES, SENTENCES = 3, 20


def save_random_model(folder):
    vocabulary = {letter: number for number, letter in enumerate(["<pad>", *KANA])}
    by_letter = tokenizers.Tokenizer(tokenizers.models.BPE(vocabulary, []))
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=by_letter, pad_token="<pad>", model_input_names=["input_ids"]
    )
    model = transformers.SiglipModel(transformers.SiglipConfig(text_config={"vocab_size": 256_000}))
    for part in (model, tokenizer, transformers.SiglipImageProcessor()):
        part.save_pretrained(folder)
    return folder


def document(row):
    chance, refs, segments = random.Random(row), {}, []
    for number in range(SENTENCES):
        segments.append(text_segment("".join(chance.choices(KANA, k=40))))
        if len(refs) < PICTURES and number % 6 == 0:
            path = Path(f"{row}-{number}.jpg")
            Image.frombytes("RGB", (120, 90), chance.randbytes(120 * 90 * 3)).resize((640, 480)).save(path)
            data = path.read_bytes()
            refs[path.name] = {"sha256": hashlib.sha256(data).hexdigest(), "path": path.name, "offset": 0}
            refs[path.name]["length"] = len(data)
            segments.append(image_segment(path.name))
    sentences = [[] if segment["url"] else [segment["text"]] for segment in segments]
    return illustrated(f"{row // 700}.warc.gz", row, segments, sentences, refs, all_sentences=True)


def model_seconds(folder, device, counts):
    """On batches that lie ready on the device."""
    model = transformers.AutoModel.from_pretrained(folder).to(device).eval()
    size, seconds = PACE[device].batch, 0.0
    towers = {
        "pictures": (model.get_image_features, torch.rand(size, 3, 224, 224, device=device)),
        "texts": (model.get_text_features, torch.ones(size, 64, dtype=torch.long, device=device)),
    }
    with torch.inference_mode():
        for kind, (tower, batch) in towers.items():
            tower(batch[:1]).pooler_output.cpu()
            start = time.perf_counter()
            for done in range(0, counts[kind], size):
                tower(batch[: counts[kind] - done]).pooler_output.cpu()
            seconds += time.perf_counter() - start
    return seconds


def difference_from_the_cpu(folder, encoder, texts):
    model, processor = (kind.from_pretrained(folder) for kind in (transformers.AutoModel, transformers.AutoProcessor))
    picture = Image.open("0-0.jpg")
    with torch.inference_mode():
        inputs = processor.tokenizer(texts, padding="max_length", max_length=64, return_tensors="pt")
        output = model(**inputs, **processor.image_processor(images=[picture], return_tensors="pt"))
    expected = (output.image_embeds @ output.text_embeds.T).numpy()
    cosines = encoder.of_pictures([encoder.prepare(picture)]) @ encoder.of_texts(texts).T
    return float(np.abs(cosines - expected).max())


def measure(folder, documents, threads):
    encoder = Encoder(folder, "benchmark", threads)
    embedder = Embedder(encoder, threads)
    start = time.perf_counter()
    encoder.dimensions()
    loaded = time.perf_counter()
    matched = sum(1 for _ in matches(documents, embedder))
    matching = time.perf_counter() - loaded
    model = model_seconds(folder, encoder.device, embedder.embedded)
    return {
        "device": torch.cuda.get_device_name() if encoder.device == "cuda" else "cpu",
        "matches": matched,
        **embedder.embedded,
        "loading_seconds": round(loaded - start, 1),
        "matching_seconds": round(matching, 1),
        "model_seconds": round(model, 1),
        "ratio": round(matching / model, 3),
        "difference_from_the_cpu": difference_from_the_cpu(folder, encoder, documents[0].sentences[:4]),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model", type=lambda text: Path(text).resolve(), nargs="?")
    parser.add_argument("--documents", type=int, default=2000)
    parser.add_argument("--threads", type=int, default=8)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        os.chdir(name)
        folder = arguments.model or save_random_model(Path("model"))
        print(json.dumps(measure(folder, list(map(document, range(arguments.documents))), arguments.threads)))


if __name__ == "__main__":
    main()
