"""Each format as its users read it, down to a flat list of ("text", characters) and ("image", URL)."""

import base64
import gzip
import io
import json
import os
import pickle
import re
from itertools import groupby

import pandas as pd
import pyarrow.parquet as pq
import webdataset
from PIL import Image


def jsonl(folder):
    files = sorted(folder.glob("*.jsonl.gz"))
    return [json.loads(line) for file in files for line in gzip.decompress(file.read_bytes()).splitlines()]


def tar_samples(folder, export="webdataset"):
    tars = sorted(map(str, (folder / export).glob("*.tar")))
    return list(webdataset.WebDataset(tars, shardshuffle=False, empty_check=False).decode("pil"))


def readable(path):
    if path.suffix == ".parquet":
        return str(pq.read_table(path).to_pylist()).encode()
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


def files_naming(folder, url):
    """Verdicts are left out: they account for every page, also for one that was taken down."""
    files = (path for path in folder.rglob("*") if path.is_file() and "verdicts" not in path.parent.name)
    return {path.relative_to(folder).parts[0] for path in files if url.encode() in readable(path)}


def vila_loader(data_path, world_size=1):
    """What LazyMMC4Dataset does with a folder: its length, and each sample's prompt and pictures."""
    names = os.listdir(data_path)  # noqa: PTH208
    shards = len(names) // 2
    counts = sorted(name for name in names if name.endswith(".count"))[:shards]
    sizes = [int((data_path / name).read_text().strip()) for name in counts]
    share = shards // world_size
    length = world_size * min(sum(sizes[rank * share : (rank + 1) * share]) for rank in range(world_size))
    samples = []
    for name, size in zip(counts, sizes, strict=True):
        listed = pickle.loads((data_path / name.replace(".count", ".pkl")).read_bytes())
        assert type(listed) is list and len(listed) == size
        samples += map(_vila_sample, listed)
    return length, samples


def _vila_sample(info):
    sentences = [sentence.replace("<image>", "<IMAGE>") for sentence in info["text_list"]]
    assert sentences == info["text_list"]
    images = [image for image, _ in zip(info["image_info"], info["similarity_matrix"], strict=True)][:6]
    for image in images:
        sentences[image["matched_text_index"]] = "<image>\n" + sentences[image["matched_text_index"]]
    # The worst that its unstable sort may do: equal indices come out in reverse.
    images = sorted(images, key=lambda image: -image["matched_text_index"])[::-1]
    pictures = [Image.open(io.BytesIO(base64.b64decode(image["image_base64"]))).convert("RGB") for image in images]
    return {"prompt": " ".join(sentences), "urls": [image["raw_url"] for image in images], "pictures": pictures}


def flat(items):
    """White space differs between formats, and so does where one text ends and the next begins."""
    order = []
    for kind, group in groupby((item for item in items if item[1].strip()), lambda item: item[0]):
        values = [value for _, value in group]
        order += [(kind, "".join("".join(values).split()))] if kind == "text" else [(kind, url) for url in values]
    return order


def _of_momiji(record, items):
    urls = {image["placeholder"]: image["url"] for image in record["image_info"]}
    return flat(("image", urls[item]) if re.fullmatch(r"<image\d+>", item) else ("text", item) for item in items)


def _of_vila(record):
    items = []
    for index, sentence in enumerate(record["text_list"]):
        items += [("image", image["raw_url"]) for image in record["image_info"] if image["matched_text_index"] == index]
        items.append(("text", sentence))
    return flat(items)


def _of_prompt(sample):
    texts = sample["prompt"].split("<image>")
    pairs = zip(texts, [*sample["urls"], ""], strict=True)
    return flat(item for text, url in pairs for item in (("text", text), ("image", url)))


def _of_parallel(texts, images):
    assert all(isinstance(text, str) != isinstance(image, str) for text, image in zip(texts, images, strict=True))
    return flat(("text", t) if isinstance(t, str) else ("image", i) for t, i in zip(texts, images, strict=True))


def orders(folder):
    """By format, the order of each document."""
    momiji, obelics = jsonl(folder / "momiji"), pd.read_parquet(folder / "obelics")
    return {
        "momiji text": [_of_momiji(record, re.split(r"(<image\d+>)", record["text"])) for record in momiji],
        "momiji text_list": [_of_momiji(record, record["text_list"]) for record in momiji],
        "vila": list(map(_of_vila, jsonl(folder / "vila"))),
        "vila pickles": list(map(_of_prompt, vila_loader(folder / "vila_pickles")[1])),
        "obelics": list(map(_of_parallel, obelics["texts"], obelics["images"])),
        "webdataset": [_of_parallel(s["json"]["texts"], s["json"]["image_urls"]) for s in tar_samples(folder)],
    }
