"""Which addresses a stranger's URL may lead to."""

import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

# Before Python 3.11.10, `is_global` is true for most of this block.
PROTOCOL_ASSIGNMENTS = ip_network("192.0.0.0/24")
GLOBAL_UNICAST = ip_network("2000::/3")
NAT64 = ip_network("64:ff9b::/96")


def is_public(address: str) -> bool:
    """Whether an IP address lies on the open internet. An IPv6 address that wraps an IPv4 one is judged by that."""
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        wrapped = IPv4Address(ip.packed[-4:]) if ip in NAT64 else ip.ipv4_mapped or ip.sixtofour
        if wrapped is None:
            return ip in GLOBAL_UNICAST and ip.is_global
        ip = wrapped
    return ip.is_global and not ip.is_multicast and ip not in PROTOCOL_ASSIGNMENTS


def look_up(host: str) -> list[str]:
    """The host's IP addresses, or none if it cannot be resolved."""
    try:
        found = socket.getaddrinfo(host.strip("[]"), None, type=socket.SOCK_STREAM)
    except (socket.gaierror, UnicodeError):
        return []
    return list(dict.fromkeys(str(address[0]) for *_, address in found))
