"""What the models know of a text: its wording, its subject, its tone and its form."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from ahocorasick_rs import BytesAhoCorasick, Implementation
from numpy.typing import NDArray

from tsuzuri.learning.inputs import SIGNALS
from tsuzuri.learning.word_vectors import WordVectors
from tsuzuri.text.arrays import code_points, window_hashes
from tsuzuri.text.normalisation import folded

Floats = NDArray[np.float32]

_BUCKET_BITS = 18
BUCKETS = 1 << _BUCKET_BITS
_PIECE = 700
_NUMBER = re.compile(r"\d+")
# Some sources end a sentence with a line break, some with a space and some with neither.
_SPACE_AFTER_STOP = re.compile(r" (?<=[。!?、] )")
# Dots at the end of a sentence are a sigh. Elsewhere they mark an excerpt.
_SIGH = re.compile(r"\.(?<=[たすねなかん]\.)\.\.+。?")
_SCRIPTS = {"ぁ": "ゖ", "ァ": "ー", "一": "鿿", "a": "z", "0": "9", " ": " ", "。": "。", "、": "、"}
_WINDOW = 50
_LONG_SENTENCE = 150
_REPEAT = 6


class Features(NamedTuple):
    buckets: NDArray[np.intp]
    """The hashes of the character n-grams that occur, in order."""
    strengths: Floats
    """One for each of those."""
    vectors: dict[str, Floats]
    """Under `subject`, `tone` and `form`."""


def excerpt(text: str) -> str:
    """The beginning, middle and end of a long text. Most labels were given to such excerpts."""
    if len(text) <= 3 * _PIECE + 2:
        return text
    middle = (len(text) - _PIECE) // 2
    return "\n".join((text[:_PIECE], text[middle : middle + _PIECE], text[-_PIECE:]))


def flattened(text: str) -> str:
    """
    >>> flattened("朝は12度。\\n昼は 25度！ 暑い")
    '朝は0度。昼は 0度！ 暑い'
    """
    return _SPACE_AFTER_STOP.sub("", _NUMBER.sub("0", " ".join(text.split())))


class Describer:
    def __init__(self) -> None:
        self._word_vectors = WordVectors()
        tones = tomllib.loads(Path(__file__).with_name("tones.toml").read_text(encoding="utf-8"))
        self._tones = len(tones)
        phrases = [phrase.encode() for listed in tones.values() for phrase in listed.split()]
        self._phrases = BytesAhoCorasick(phrases, implementation=Implementation.DFA)
        self._tone_of = np.array([tone for tone, listed in enumerate(tones.values()) for _ in listed.split()])
        self._script_of = np.zeros(0x10000, np.uint8)
        for script, (first, last) in enumerate(_SCRIPTS.items(), 1):
            self._script_of[ord(first) : ord(last) + 1] = script
        self._frame_of = np.arange(0x10000, dtype=np.uint32)
        for first in "ァ一a":
            self._frame_of[ord(first) : ord(_SCRIPTS[first]) + 1] = ord(first)

    def describe(self, text: str, prose: str, signals: Mapping[str, float | None]) -> Features:
        """`prose` is the text's sentences alone, and `signals` holds those of `inputs.SIGNALS`."""
        lines = _folded_excerpt(text)
        flat = flattened(lines)
        characters, of_prose = _code_points(flat), _code_points(flattened(_folded_excerpt(prose)))
        form = [*_scaled_signals(signals), *_line_shape(lines), *self._shape(characters), *self._shape(of_prose)]
        vectors = {
            "subject": self._word_vectors.mean(flat),
            "tone": self._tone(flat),
            "form": np.array(form, np.float32),
        }
        return Features(*self._wording(characters), vectors)

    def _wording(self, characters: NDArray[np.uint32]) -> tuple[NDArray[np.intp], Floats]:
        """N-grams of the text, and of its frame: its hiragana and punctuation, with a mark for each run of the rest.

        The frame shows a template or a machine's grammar whatever the subject is.
        """
        frame = self._frame_of.take(characters)
        frame = frame[np.append(True, frame[1:] != frame[:-1])] + np.uint32(0x10000)
        hashes = [window_hashes(characters, width) for width in (1, 2, 3) if width <= len(characters)]
        hashes += [window_hashes(frame, width) for width in (1, 2, 3, 4) if width <= len(frame)]
        hashed = (np.concatenate(hashes) >> np.uint64(64 - _BUCKET_BITS)).astype(np.int32)
        buckets, counts = np.unique(hashed, return_counts=True)
        return buckets.astype(np.intp), 1 + np.log(counts.astype(np.float32))

    def _tone(self, text: str) -> Floats:
        """How often each tone's phrases occur, and how many different ones."""
        found = [phrase for phrase, _, _ in self._phrases.find_matches_as_indexes(text.encode(), overlapping=True)]
        counts = [np.bincount(self._tone_of[each], minlength=self._tones) for each in (found, [*{*found}])]
        return np.sqrt(np.concatenate(counts) / (len(text) + 100)).astype(np.float32)

    def _shape(self, characters: NDArray[np.uint32]) -> list[float]:
        size, scripts = len(characters), self._script_of.take(characters)
        script_shares = np.bincount(scripts, minlength=len(_SCRIPTS) + 1) / size
        # Product titles or keywords pasted into prose leave stretches without hiragana.
        hiragana = np.add.reduceat(scripts == 1, np.arange(0, size, _WINDOW), dtype=int) / _WINDOW
        (stops,) = ((characters == ord("。")) | (characters == ord("!")) | (characters == ord("?"))).nonzero()
        sentences = np.diff([-1, *stops.tolist(), size])
        _, repeats = np.unique(window_hashes(characters, min(_REPEAT, size)), return_counts=True)
        return [
            *np.sqrt(script_shares).tolist(),
            *_mean_and_spread(hiragana),
            np.count_nonzero(hiragana < 0.15) / len(hiragana),
            np.count_nonzero(hiragana > 0.35) / len(hiragana),
            *_mean_and_spread(np.log(sentences)),
            sentences[sentences > _LONG_SENTENCE].sum() / size,
            (1 - len(repeats) / size) ** 0.5,
            (repeats[repeats >= 3].sum() / size) ** 0.5,
            (repeats.max() / size) ** 0.5,
        ]


@cache
def describer() -> Describer:
    """One serves all models, as it takes a moment to load the word vectors."""
    return Describer()


def _folded_excerpt(text: str) -> str:
    # Folding can make 18 characters of one, so the text is cut both before and after.
    return _SIGH.sub("。", excerpt(folded(excerpt(text))))


def _code_points(text: str) -> NDArray[np.uint32]:
    return np.minimum(code_points(text or " "), 0xFFFF)


def _line_shape(text: str) -> list[float]:
    lines = [bare for line in text.split("\n") if (bare := line.strip())] or [" "]
    lengths = np.array([len(line) for line in lines])
    ended = sum(len(line) for line in lines if line[-1] in "。!?")
    return [*_mean_and_spread(np.log1p(np.minimum(lengths, 300))), ended / lengths.sum()]


def _mean_and_spread(values: NDArray[np.float64]) -> tuple[float, float]:
    mean = values.sum() / len(values)
    return mean, max(values @ values / len(values) - mean * mean, 0) ** 0.5


def _scaled_signals(signals: Mapping[str, float | None]) -> list[float]:
    return [(min(signals[name] or 0, most) / most) ** 0.5 for name, most in SIGNALS.items()]
