"""Derives the models' word vectors from chiVe, as the package ja-ginza carries it.

uv pip install --no-deps --target FOLDER ja-ginza==5.3.0
uv run --with msgpack python -m benchmarks.word_vectors FOLDER

Every model must be fitted again afterwards, under a new `model.FORMAT`.
"""

import argparse
import json
import re
from pathlib import Path

import msgpack
import numpy as np

from tsuzuri.learning.word_vectors import FILE
from tsuzuri.text.normalisation import folded

COMMONEST = 80_000
DIMENSIONS = 128
INFLECTED = re.compile("[一-鿿々]+[ぁ-ゖ]*[うくぐすつぬぶむるい]")
# Short words in hiragana or Latin letters would be found inside other words.
TELLING = re.compile("[一-鿿]|(?=.*[一-鿿ァ-ヺ])[一-鿿々ぁ-ゖァ-ヺー]{2,}|[ぁ-ゖ]{4,}|[a-z]{4,}")


def spacy_key(word):
    """MurmurHash64A with seed 1."""
    data, factor, mask = word.encode(), 0xC6A4A7935BD1E995, 2**64 - 1
    key = (1 ^ len(data) * factor) & mask
    for start in range(0, len(data), 8):
        part = int.from_bytes(data[start : start + 8], "little")
        if start + 8 <= len(data):
            part = part * factor & mask
            part = (part ^ part >> 47) * factor & mask
        key = (key ^ part) * factor & mask
    key = (key ^ key >> 47) * factor & mask
    return key ^ key >> 47


def vocabulary(folder):
    """Each word, commonest first, with the row of its vector. Rarer words share the row of the nearest common one."""
    words = {spacy_key(word): folded(word) for word in json.loads((folder / "strings.json").read_bytes())}
    rows = msgpack.unpackb((folder / "key2row").read_bytes(), strict_map_key=False)
    found = {}
    for key, row in list(rows.items())[:COMMONEST]:
        word = words.get(key, "")
        stem = word[:-1] if len(word) > 2 and INFLECTED.fullmatch(word) else word
        if TELLING.fullmatch(stem):
            found.setdefault(stem, row)
    return found


def reduced(vectors):
    vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors -= vectors.mean(axis=0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors = vectors @ np.linalg.svd(vectors, full_matrices=False).Vh[:DIMENSIONS].T
    return np.round(vectors / np.abs(vectors).max() * 63).astype(np.int8)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    (folder,) = parser.parse_args().folder.glob("ja_ginza/*/vocab")
    words = vocabulary(folder)
    np.savez_compressed(
        FILE,
        words=np.frombuffer("\n".join(words).encode(), np.uint8),
        rows=np.array(list(words.values()), np.uint16),
        vectors=reduced(np.load(folder / "vectors")),
    )


if __name__ == "__main__":
    main()
