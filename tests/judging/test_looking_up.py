import pyarrow.parquet as pq

from tsuzuri.explaining.finished_runs import look_up
from tsuzuri.storage.schemas.verdicts import IMAGE_VERDICTS, VERDICTS

BANNER = "http://a.example/banner.png"


def test_an_image_on_many_pages_is_looked_up_in_one_pass(tmp_path, monkeypatch):
    with (
        VERDICTS.write(tmp_path / "r/verdicts/s.parquet") as pages,
        IMAGE_VERDICTS.write(tmp_path / "r/image_verdicts/s.parquet") as images,
    ):
        for number in range(10_000):
            pages.add({"doc_id": str(number), "url": f"http://a.example/{number}"})
            images.add({"doc_id": str(number), "url": BANNER})
    reads, read = [], pq.ParquetFile.read_row_group
    monkeypatch.setattr(pq.ParquetFile, "read_row_group", lambda *given: reads.append(1) or read(*given))
    assert [each["page_url"] for each in look_up(tmp_path, "r", BANNER)] == [
        f"http://a.example/{n}" for n in range(10_000)
    ]
    assert len(reads) < 10
