import io
import tarfile
from pathlib import Path

import pytest
from PIL import ExifTags, Image

from tests.exports.documents import document, picture, stored, write
from tests.exports.readers import tar_samples, vila_loader
from tsuzuri.core.documents import image_segment, text_segment
from tsuzuri.core.errors import TsuzuriError

PAGE = [text_segment("猫。"), image_segment("http://a.example/cat")]


def exif(orientation):
    tags = Image.Exif()
    tags[ExifTags.Base.Orientation], tags[ExifTags.Base.Artist] = orientation, "someone"
    return tags


def exported(folder, data, **settings):
    write(folder, "webdataset", [document(PAGE, stored(folder, data))], **settings)
    with tarfile.open(folder / "webdataset/s_0000-0000.tar") as tar:
        assert [name.partition(".")[2] for name in tar.getnames()] == ["json", "1.jpg"]
        jpeg = tar.extractfile(tar.getnames()[1]).read()
    image = Image.open(io.BytesIO(jpeg))
    assert image.format == "JPEG" and not image.getexif() and b"someone" not in jpeg
    return image


def test_a_jpeg_that_needs_no_change_keeps_its_pixels(tmp_path):
    data = picture((300, 200), exif=exif(1), quality=60)
    assert exported(tmp_path, data, jpeg_max_side=300).tobytes() == Image.open(io.BytesIO(data)).tobytes()


def test_other_images_become_upright_jpegs_of_the_size_asked_for(tmp_path):
    assert exported(tmp_path, picture((300, 200), exif=exif(6))).size == (200, 300)
    assert exported(tmp_path, picture((300, 200), "PNG"), jpeg_max_side=150).size == (150, 100)


@pytest.mark.parametrize("limit", [10_240, 30_719, 30_720, 50_000])
def test_no_tar_passes_its_size_and_none_is_needlessly_small(tmp_path, limit):
    image = stored(tmp_path, picture())
    write(tmp_path, "webdataset", [document(PAGE, image, number) for number in range(50)], tar_bytes=limit)
    sizes = [path.stat().st_size for path in sorted((tmp_path / "webdataset").iterdir())]
    assert len(sizes) > 1 and max(sizes) <= limit < min(sizes[:-1]) + tarfile.RECORDSIZE
    assert [sample["json"]["url"] for sample in tar_samples(tmp_path)] == [f"https://a.example/{n}" for n in range(50)]


def test_a_document_larger_than_the_limit_gets_its_own_tar(tmp_path):
    image = stored(tmp_path, picture())
    write(tmp_path, "webdataset", [document(PAGE, image, number) for number in range(2)], tar_bytes=1)
    assert len(list((tmp_path / "webdataset").iterdir())) == len(tar_samples(tmp_path)) == 2


def test_an_id_of_any_form_is_one_sample_of_a_tar(tmp_path):
    image, ids = stored(tmp_path, picture()), ["v1.2", "v1.3", "../up/there", "長" * 99, "__meta__"]
    write(tmp_path, "webdataset", [document(PAGE, image) | {"doc_id": each} for each in ids])
    assert [(each["json"]["sample_id"], each["1.jpg"].size) for each in tar_samples(tmp_path)] == [
        (each, (8, 6)) for each in ids
    ]


@pytest.mark.parametrize("export", ["webdataset", "pairs", "vila_pickles"])
def test_no_samples_make_no_file(tmp_path, export):
    write(tmp_path, export, [])
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_pickles_are_scaled(tmp_path):
    write(tmp_path, "vila_pickles", [document(PAGE, stored(tmp_path, picture((40, 20))))], jpeg_max_side=10)
    assert [sample["pictures"][0].size for sample in vila_loader(tmp_path / "vila_pickles")[1]] == [(10, 5)]


@pytest.mark.parametrize("export", ["momiji", "vila", "obelics", "text", "webdataset", "vila_pickles"])
def test_a_document_that_breaks_a_format_is_an_error_of_its_own(tmp_path, export, capsys):
    documents = [document(PAGE, stored(tmp_path, picture()), number) for number in range(3)]
    documents[1]["segments"] = [{"kind": "text"}]
    assert write(tmp_path / "with", export, documents) == ["unexpected"]
    assert "https://a.example/1" in capsys.readouterr().err
    write(tmp_path / "without", export, documents[::2])
    for path in filter(Path.is_file, (tmp_path / "without").rglob("*")):
        assert path.read_bytes() == (tmp_path / "with" / path.relative_to(tmp_path / "without")).read_bytes()


def test_a_picture_that_cannot_be_made_a_jpeg_costs_only_its_document(tmp_path):
    images = [stored(tmp_path, data) for data in (b"no picture", picture())]
    assert len(write(tmp_path, "webdataset", [document(PAGE, image, n) for n, image in enumerate(images)])) == 1
    assert [sample["json"]["url"] for sample in tar_samples(tmp_path)] == ["https://a.example/1"]


@pytest.mark.parametrize("export", ["vila_pickles", "webdataset"])
def test_an_image_file_that_was_replaced_fails_the_job_and_leaves_nothing(tmp_path, export):
    image = stored(tmp_path, picture())
    Path(image["path"]).write_bytes(picture((9, 9)))
    with pytest.raises(TsuzuriError, match="has changed"):
        write(tmp_path / "out", export, [document(PAGE, image)])
    assert not [path for path in (tmp_path / "out").rglob("*") if path.is_file()]
