import io
import tarfile
from pathlib import Path

import pytest
from PIL import ExifTags, Image

from tests.exports.documents import document, picture, stored, write
from tests.exports.readers import tar_samples, vila_loader
from tsuzuri.core.documents import image_segment, text_segment
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.exports.formats.vila import PICKLE_DOCUMENTS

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


def test_a_document_larger_than_the_limit_or_with_its_neighbours_id_gets_its_own_tar(tmp_path):
    image = stored(tmp_path, picture())
    for name, numbers, limit in (("large", [0, 1], 1), ("twins", [0, 0], 10**9)):
        write(tmp_path / name, "webdataset", [document(PAGE, image, number) for number in numbers], tar_bytes=limit)
        assert len(list((tmp_path / name / "webdataset").iterdir())) == len(tar_samples(tmp_path / name)) == 2


def test_pickles_are_cut_evenly_and_scaled(tmp_path):
    image = stored(tmp_path, picture((40, 20)))
    documents = [document(PAGE, image, number) for number in range(2 * PICKLE_DOCUMENTS)]
    write(tmp_path, "vila", documents, jpeg_max_side=10)
    length, samples = vila_loader(tmp_path / "vila_pickles", world_size=2)
    assert length == len(samples) == len(documents)
    assert {sample["pictures"][0].size for sample in samples} == {(10, 5)}


def test_a_large_shard_writes_no_more_pickles_than_a_small_one(tmp_path):
    image = stored(tmp_path, picture())
    write(tmp_path, "vila", [document(PAGE, image, number) for number in range(3 * PICKLE_DOCUMENTS)], input_files=100)
    assert [path.read_text() for path in (tmp_path / "vila_pickles").glob("*.count")] == [str(3 * PICKLE_DOCUMENTS)]


@pytest.mark.parametrize("export", ["vila", "webdataset"])
def test_an_image_file_that_was_replaced_fails_the_job_and_leaves_nothing(tmp_path, export):
    image = stored(tmp_path, picture())
    Path(image["path"]).write_bytes(picture((9, 9)))
    with pytest.raises(TsuzuriError, match="has changed"):
        write(tmp_path / "out", export, [document(PAGE, image)])
    assert not [path for path in (tmp_path / "out").rglob("*") if path.is_file()]
