"""What every request has in common: permission, our name, and how long to wait after a failure."""

import random
import time
from email.utils import mktime_tz, parsedate_tz

from tsuzuri import __version__
from tsuzuri.config.network import Network
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.net.opt_outs import AGENT

MAX_BACKOFF_SECONDS = 60
MAX_DOUBLINGS = 6


def require_network(network: Network, purpose: str) -> None:
    if not network.allow:
        raise TsuzuriError(f"The network is needed for {purpose}. Set `network.allow: true`.")


def user_agent(network: Network) -> str:
    contact = f"; {network.contact}" if network.contact else ""
    return f"{AGENT}/{__version__} (research dataset builder{contact})"


def backoff(network: Network, failures: int) -> float:
    """Seconds to wait, with a little chance in it, so that jobs that failed together do not return together."""
    doubled = network.backoff_seconds * 2.0 ** min(failures - 1, MAX_DOUBLINGS)
    return min(doubled, MAX_BACKOFF_SECONDS) * random.uniform(1, 1.25)


def retry_after(header: str | None) -> float:
    """The seconds that a Retry-After header asks for.

    >>> retry_after("120"), retry_after("Fri, 31 Dec 1999 23:59:59 GMT"), retry_after("soon"), retry_after(None)
    (120.0, 0.0, 0.0, 0.0)
    """
    try:
        date = parsedate_tz(header)
        return max(0.0, mktime_tz(date) - time.time() if date else float(header or 0))
    except (ValueError, OverflowError):
        return 0.0
