"""The examples' data: from the folder named on the command line, or else fetched once into a cache."""

import csv
import gzip
import hashlib
import sys
from pathlib import Path
from urllib.request import urlopen

import numpy as np
import platformdirs

from broodnet.writing import replacing

SOURCES = {
    row["file"]: row
    for row in csv.DictReader((Path(__file__).parents[1] / "sources.csv").read_text().splitlines())
}


def public_file(name):
    source = SOURCES[name]
    print(f"{name}: {source['credit']}", file=sys.stderr)
    if len(sys.argv) > 1:
        path = Path(sys.argv[1], name)
        if not path.is_file():
            sys.exit(f"There is no file {path}. Get it from {source['url']}, or name no folder.")
        return path
    path = platformdirs.user_cache_path("broodnet") / "data" / name
    if not path.is_file():
        remedy = "Name a folder that holds the file."
        try:
            with urlopen(source["url"], timeout=60) as response:
                content = response.read()
        except OSError as error:
            sys.exit(f"Can't fetch {source['url']}: {error}. {remedy}")
        if hashlib.md5(content, usedforsecurity=False).hexdigest() != source["md5"]:
            sys.exit(f"{source['url']} gave a file with the wrong checksum. {remedy}")
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            draft.write_bytes(content)
    return path


def fashion_mnist(part):
    """The images, from 0 to 1, and the labels of the part "train" or "t10k"."""
    images = gzip.decompress(public_file(f"{part}-images-idx3-ubyte.gz").read_bytes())
    labels = gzip.decompress(public_file(f"{part}-labels-idx1-ubyte.gz").read_bytes())
    pixels = np.frombuffer(images, np.uint8, offset=16).reshape(-1, 28, 28)
    return pixels / 255, np.frombuffer(labels, np.uint8, offset=8)
