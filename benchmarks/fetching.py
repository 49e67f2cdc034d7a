"""The fetch stage's CPU time against img2dataset's, on the same images from a loopback server.

    python benchmarks/fetching.py [--images 5000] [--hosts 100] [--img2dataset PROGRAM]

Each client runs in fresh processes, so its time includes imports; the server's time is not counted. Neither decodes or
re-encodes, and both store the bytes and their SHA-256. The stage has its default limits, robots.txt included.
"""

import argparse
import asyncio
import io
import json
import os
import platform
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from multiprocessing import get_context
from multiprocessing.connection import Connection
from pathlib import Path

BAR = 0.5
SIDES = range(150, 650, 10)
"""JPEGs of noise with these sides average about 100 kB, as the web sample's images do."""


def serve(hosts: int, report: Connection) -> None:
    from aiohttp import web
    from PIL import Image

    pictures = []
    for side in SIDES:
        stream = io.BytesIO()
        Image.frombytes("RGB", (side, side), random.Random(side).randbytes(3 * side * side)).save(stream, "JPEG")
        pictures.append(stream.getvalue())

    async def answer(request: web.BaseRequest) -> web.Response:
        if request.path == "/robots.txt":
            return web.Response(text="User-agent: *\nDisallow: /wp-admin/\nAllow: /wp-admin/admin-ajax.php\n")
        number = int(Path(request.path).stem)
        return web.Response(body=pictures[number % len(pictures)] + b"%d" % number, content_type="image/jpeg")

    async def run() -> None:
        addresses = [f"127.0.0.{number + 1}" for number in range(hosts)]
        server = await asyncio.get_running_loop().create_server(web.Server(answer), addresses, 0, backlog=1024)
        report.send(sorted(socket.getsockname() for socket in server.sockets))
        await server.serve_forever()

    asyncio.run(run())


def run_stage(folder: Path, network: dict[str, object]) -> None:
    from tsuzuri.core.job import Job
    from tsuzuri.stages import fetch

    os.chdir(folder)
    settings = {"source": "download", "path": None, "bucket": 0, "buckets": 1, "retry": 0, "host_budget": 500_000}
    files = {"wanted": [Path("wanted.parquet")]}, {"fetched": Path("fetched.parquet")}
    fetch.run(Job(settings, *files, runtime={"network": network, "error_share": 0.0}))


def timed(run: Callable[[], object]) -> dict[str, float]:
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    run()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return {"cpu_seconds": round(cpu, 2), "wall_seconds": round(time.perf_counter() - started, 1)}


def measure_stage(wanted: list[str], folder: Path) -> dict[str, float]:
    from tsuzuri.config.network import Network
    from tsuzuri.core import partitions, urls
    from tsuzuri.storage.schemas.images import FETCHED
    from tsuzuri.storage.schemas.verdicts import WANTED_URLS

    with WANTED_URLS.write(folder / "wanted.parquet") as table:
        for partition, url in sorted((partitions.of_host(urls.host_of(url)), url) for url in wanted):
            table.add({"partition": partition, "url": url, "priority": 0})
    network = Network(allow=True, allow_private_addresses=True).model_dump()
    process = get_context("spawn").Process(target=run_stage, args=(folder, network))
    cost = timed(lambda: (process.start(), process.join()))
    lengths = [row["length"] for row in FETCHED.read(folder / "fetched.parquet") if row["outcome"] == "ok"]
    return cost | {"images": len(lengths), "megabytes": round(sum(lengths) / 1e6)}


def measure_img2dataset(program: str, wanted: list[str], folder: Path) -> dict[str, float]:
    (folder / "urls.txt").write_text("\n".join(wanted))
    options = "--output_format=webdataset --disable_all_reencoding=True --extract_exif=False --thread_count=64"
    command = [program, f"--url_list={folder / 'urls.txt'}", f"--output_folder={folder / 'out'}", *options.split()]
    environment = os.environ | {"NO_ALBUMENTATIONS_UPDATE": "1"}
    cost = timed(lambda: subprocess.run(command, env=environment, check=True, capture_output=True))
    return cost | {"images": sum(json.loads(path.read_text())["successes"] for path in folder.glob("out/*_stats.json"))}


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--images", type=int, default=5000)
    parser.add_argument("--hosts", type=int, default=100, choices=range(1, 255), metavar="1..254")
    parser.add_argument("--img2dataset", default=os.environ.get("TSUZURI_IMG2DATASET") or "img2dataset")
    arguments = parser.parse_args(argv)
    os.environ["no_proxy"] = "*"

    receiver, sender = get_context("spawn").Pipe(duplex=False)
    server = get_context("spawn").Process(target=serve, args=(arguments.hosts, sender))
    server.start()
    sender.close()
    try:
        hosts = receiver.recv()
        wanted = ["http://{}:{}/uploads/{}.jpg".format(*hosts[n % len(hosts)], n) for n in range(arguments.images)]
        with tempfile.TemporaryDirectory() as folder:
            ours = measure_stage(wanted, Path(folder))
        with tempfile.TemporaryDirectory() as folder:
            theirs = measure_img2dataset(arguments.img2dataset, wanted, Path(folder))
    finally:
        server.kill()
        server.join()

    ratio = ours["cpu_seconds"] / theirs["cpu_seconds"]
    passed = ratio <= BAR and ours["images"] == theirs["images"] == arguments.images
    figures = {"machine": platform.machine(), "hosts": len(hosts), "tsuzuri": ours, "img2dataset": theirs}
    print(json.dumps(figures | {"ratio": round(ratio, 3), "bar": BAR, "passed": passed}))
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
