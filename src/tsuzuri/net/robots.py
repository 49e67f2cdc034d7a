"""What a site has said that robots may take: robots.txt and the X-Robots-Tag header."""

import re
from collections.abc import Iterable

from protego import Protego

from tsuzuri.net.manners import AGENT

# A site that keeps Common Crawl out does not want to be in a dataset made from it.
AGENTS = (AGENT.lower(), "ccbot")
MAX_BYTES = 500 << 10
AGENT_LINE = re.compile(r"user[-\s]*agent[\s:]*(\*(?![\w.-])|\*?[\w.-]*)", re.IGNORECASE)
DIRECTIVES_WITH_A_VALUE = frozenset({"max-snippet", "max-image-preview", "max-video-preview", "unavailable_after"})


class Rules:
    """The robots.txt of one origin. An empty one allows everything."""

    def __init__(self, text: bytes) -> None:
        self._parsed = Protego.parse("\n".join(map(_plain_agent, text.decode("utf-8-sig", "replace").splitlines())))
        self.crawl_delay = max(self._parsed.crawl_delay(agent) or 0.0 for agent in AGENTS)

    def allow(self, url: str) -> bool:
        return all(self._parsed.can_fetch(url, agent) for agent in AGENTS)


def _plain_agent(line: str) -> str:
    """Protego misses "CCBot/2.0", and copies each rule for each agent of its group, which is quadratic."""
    match = AGENT_LINE.match(line.strip())
    if not match:
        return line
    name = match[1] if match[1] == "*" else match[1].lstrip("*").lower()
    return f"User-agent: {name if name in (*AGENTS, '*') else 'other'}"


def directives(headers: Iterable[str]) -> set[str]:
    """The X-Robots-Tag directives that are meant for everyone or for us.

    >>> sorted(directives(["NoAI, max-image-preview:none", "googlebot: noindex, none", "CCBot: noimageai"]))
    ['noai', 'noimageai']
    """
    found: set[str] = set()
    for header in headers:
        for_us = True
        for item in header.lower().split(","):
            name, colon, rest = (part.strip() for part in item.partition(":"))
            # A name with a space in it is part of the date that follows unavailable_after.
            if colon and (name in DIRECTIVES_WITH_A_VALUE or " " in name):
                continue
            if colon:
                for_us = name in (*AGENTS, "*")
            words = rest if colon else name
            if for_us and ":" not in words:
                found.update(words.replace(";", " ").split())
    return found
