"""The five-class model on each picture that img2dataset stored, written plainly.

python plain_pictures.py MODEL.onnx TAR_FOLDER OUT.tar
"""

import json
import sys
import tarfile
from io import BytesIO
from pathlib import Path

import numpy as np
import onnxruntime
from PIL import Image


def open_model(path):
    """Returns a function from a batch of one picture to its probabilities."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
    return lambda batch: session.run(None, {session.get_inputs()[0].name: batch})[0][0]


def jpegs_in(folder):
    for path in sorted(folder.glob("*.tar")):
        with tarfile.open(path) as tar:
            yield from ((member, tar.extractfile(member).read()) for member in tar if member.name.endswith(".jpg"))


def main(model, folder, target):
    classify, scored = open_model(model), 0
    with tarfile.open(target, "w") as kept:
        for member, data in jpegs_in(Path(folder)):
            picture = Image.open(BytesIO(data))
            if min(picture.size) < 150:
                continue
            pixels = np.asarray(picture.convert("RGB").resize((224, 224), Image.Resampling.BILINEAR), np.float32)
            _, hentai, _, porn, _ = classify(pixels[np.newaxis] / 255)
            scored += 1
            if hentai + porn < 0.5:
                kept.addfile(member, BytesIO(data))
    print(json.dumps({"scored": scored}))


if __name__ == "__main__":
    main(*sys.argv[1:])
