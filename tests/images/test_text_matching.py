"""Batching and the store, with a tiny model of SigLIP's kind. tests/workflow/test_similarity.py runs the real one."""

import hashlib
from pathlib import Path

import pytest

from tests.images.pictures import encode, scene
from tsuzuri.core.documents import image_segment, text_segment
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.images import embedder, text_matching
from tsuzuri.images.embedder import Embedder, Pace
from tsuzuri.images.encoder import Encoder
from tsuzuri.images.text_matching import illustrated, matches

pytestmark = pytest.mark.slow


def tiny_model(folder, kind="Siglip", **preprocessing):
    torch = pytest.importorskip("torch", reason="needs the extra `similarity`")
    import tokenizers
    import transformers

    torch.manual_seed(0)
    tower = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    letters = tokenizers.Tokenizer(tokenizers.models.BPE({letter: n for n, letter in enumerate("_0123456789")}, []))
    network, config, processor = (getattr(transformers, kind + end) for end in ("Model", "Config", "ImageProcessorPil"))
    for part in (
        network(config(text_config=tower, vision_config=tower)),
        transformers.PreTrainedTokenizerFast(tokenizer_object=letters, pad_token="_", model_input_names=["input_ids"]),
        processor(**preprocessing),
    ):
        part.save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return tiny_model(tmp_path_factory.mktemp("tiny-model"))


@pytest.fixture(autouse=True)
def run_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def document(row, warc="a", sentences=6, all_sentences=False):
    """A picture in the middle of numbered sentences, most of which the next document has too."""
    path = Path(f"{row}.png")
    length = path.write_bytes(data := encode(scene(row, (32, 32))))
    ref = {"sha256": hashlib.sha256(data).hexdigest(), "path": str(path), "offset": 0, "length": length}
    segments = [text_segment(str(row + number)) for number in range(sentences)]
    segments.insert(sentences // 2, image_segment(url := f"http://a.example/{row}.png"))
    split = [[] if segment["url"] else [segment["text"]] for segment in segments]
    return illustrated(warc, row, segments, split, {url: ref}, all_sentences)


def match(model, documents):
    working = Embedder(Encoder(model, "tiny", 1), 2)
    return [each.signals["similarity"] for each in matches(documents, working)], dict(working.embedded)


def test_batches_change_no_score_and_embed_each_thing_once(model, monkeypatch):
    one_by_one = [match(model, [document(row, warc=str(row))])[0][0] for row in range(7)]
    monkeypatch.setattr(text_matching, "DOCUMENTS_AT_ONCE", 3)
    monkeypatch.setitem(embedder.PACE, "cpu", Pace(2, 3))
    scores, embedded = match(model, map(document, range(7)))
    assert scores == pytest.approx(one_by_one, abs=1e-3)
    assert len(set(scores)) == 7
    assert embedded == {"pictures": 7, "texts": 10}
    assert match(Path("no model"), map(document, range(7))) == (scores, {})
    assert match(model, [document(0, all_sentences=True)]) == (scores[:1], {"texts": 1})


def test_a_damaged_embedding_is_made_again(model):
    scores, _ = match(model, [document(0)])
    (stored,) = Path("work/store/embeddings").rglob("*.bin")
    stored.write_bytes(stored.read_bytes()[:-1])
    assert match(model, [document(0)]) == (scores, {"pictures": 1})


def test_a_bug_on_one_picture_is_that_pictures_error(model, monkeypatch, capsys):
    prepare, spoilt = Encoder.prepare, scene(1, (32, 32)).tobytes()
    monkeypatch.setattr(Encoder, "prepare", lambda *given: prepare(*given) if given[1].tobytes() != spoilt else 1 / 0)
    found = matches(map(document, range(3)), Embedder(Encoder(model, "tiny", 1), 2))
    assert [(each.error, bool(each.signals)) for each in found] == [(None, True), ("unexpected", False), (None, True)]
    assert "http://a.example/1.png" in capsys.readouterr().err


def test_a_picture_without_any_text_has_no_score(model):
    assert match(model, [document(0, sentences=0)])[0] == [None]


def test_clip_works_too_and_other_preprocessing_is_refused():
    (score,), _ = match(tiny_model(Path("clip"), "CLIP"), [document(0)])
    assert 0 < abs(score) < 1
    with pytest.raises(TsuzuriError, match="does more than resize, crop and normalise"):
        match(tiny_model(Path("odd"), "CLIP", do_rescale=False), [document(1)])


def test_a_folder_that_holds_no_model_is_named(model):
    with pytest.raises(TsuzuriError, match=r"not a working CLIP-like model.*models\.similarity"):
        match(Path(), [document(0)])
