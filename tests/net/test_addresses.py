"""The address check alone. Nothing here connects."""

import pytest

from tsuzuri.core import urls
from tsuzuri.net.addresses import is_public


@pytest.mark.parametrize(
    "address",
    """0.0.0.0 10.0.0.1 100.64.0.1 127.0.0.1 127.255.255.254 169.254.0.1 172.16.0.1 172.31.255.255 192.0.0.100
    192.0.2.1 192.168.1.1 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 ::10.0.0.1 ::ffff:127.0.0.1
    ::ffff:100.64.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1 2002:a00:1::1 2001::1 2001:db8::1 fc00::1 fd12::1 fe80::1%eth0
    fec0::1 ff02::1 ff0e::1""".split(),  # noqa: SIM905
)
def test_private_addresses(address):
    assert not is_public(address)


@pytest.mark.parametrize(
    "address", ["11.0.0.1", "172.32.0.1", "133.0.0.1", "2400::1", "::ffff:133.0.0.1", "64:ff9b::133.0.0.1"]
)
def test_public_addresses(address):
    assert is_public(address)


@pytest.mark.parametrize(
    "host", ["2130706433", "0x7f.1", "0177.0.0.1", "127.1", "１２７。０。０。１", "a.example@127.0.0.1"]
)
def test_other_spellings_are_plain_addresses_by_the_time_of_the_check(host):
    assert urls.host_of(urls.normalise(f"http://{host}/")) == "127.0.0.1"
