"""Files as Japanese Excel and Notepad save them, and Common Crawl's own lists."""

import gzip

import pytest
import yaml

from tests.archives import members
from tests.defaults.crawl import crawl, page, text, tsuzuri
from tests.servers import Server
from tests.workflow.running import read_momiji, run_workflow

PHOTO = "https://a.example/photo.jpg"
WARC = members([page("https://a.example/1", text(0))])
TEXT_ONLY = {
    "images": {"source": "none"},
    "exports": ["momiji"],
    "network": {"allow": True, "contact": "me@lab.example"},
}


@pytest.mark.parametrize("encoding", ["cp932", "utf-16"])
def test_a_config_a_manifest_and_lists_in_a_windows_encoding(tmp_path, encoding):
    pages = [
        page("https://a.example/1", text(0), [PHOTO]),
        page("https://a.example/日記", text(1), [PHOTO]),
        page("https://a.example/3", [*text(2), "麒麟草を見に行き、麒麟草を摘んで、麒麟草を飾りました。"], [PHOTO]),
    ]
    listed = {"signal": "violence_hits", "reject_if": ">", "threshold": 0}
    config = crawl(tmp_path, pages, [PHOTO], takedown="削除.txt", words={"add": {"violence": "words.txt"}})
    config["recipes"] = [{"name": "mine", "extends": "default", "documents": [listed]}]
    (tmp_path / "0.jpg").rename(tmp_path / "猫の写真.jpg")
    files = {
        "config.yaml": yaml.safe_dump(config, allow_unicode=True),
        "images.csv": f"url,path\n{PHOTO},猫の写真.jpg\n",
        "削除.txt": "https://a.example/日記\n",
        "words.txt": "麒麟草\n",
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content, encoding=encoding, newline="\r\n")
    result = tsuzuri(tmp_path, "run", "--offline", "--cores", "2")
    assert result.returncode == 0, result.stdout + result.stderr
    assert [record["url"] for record in read_momiji(tmp_path, "mine")] == ["https://a.example/1"]


def test_common_crawls_path_list_is_a_warc_list(tmp_path):
    path = "crawl-data/CC-MAIN-2024-10/segments/1700000000000.0/warc/a.warc.gz"
    (tmp_path / "warc.paths.gz").write_bytes(gzip.compress(f"{path}\n".encode()))
    with Server({f"/{path}": WARC}) as mirror:
        run_workflow(tmp_path, TEXT_ONLY | {"input": {"warc_lists": ["warc.paths.gz"], "base_url": mirror.url()}})
    assert len(read_momiji(tmp_path)) == 1


def test_cc_news_is_a_crawl(tmp_path):
    path = "crawl-data/CC-NEWS/2024/03/CC-NEWS-20240301000000-00001.warc.gz"
    listing = {"/crawl-data/CC-NEWS/2024/03/warc.paths.gz": gzip.compress(f"{path}\n".encode())}
    with Server(listing | {f"/{path}": WARC}) as mirror:
        run_workflow(tmp_path, TEXT_ONLY | {"input": {"crawls": ["CC-NEWS/2024/03"], "base_url": mirror.url()}})
    assert len(read_momiji(tmp_path)) == 1
