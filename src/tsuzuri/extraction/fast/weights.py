"""Where the networks' weights lie. Planning reads this, so it imports nothing heavy."""

from hashlib import sha256
from pathlib import Path

TEXT_NETWORK = Path(__file__).with_name("text_network.json")
PICTURE_NETWORK = Path(__file__).with_name("picture_network.json")


def weights_checksum() -> str:
    return sha256(TEXT_NETWORK.read_bytes() + PICTURE_NETWORK.read_bytes()).hexdigest()[:16]
