"""What a site's robots.txt allows: its rules for robots, and its Content-Signal about training."""

import re
from collections.abc import Iterator

from protego import Protego

from tsuzuri.core.errors import ItemError
from tsuzuri.net.opt_outs import AGENTS, training_signal

MAX_BYTES = 500 << 10
AGENT_LINE = re.compile(r"user[-\s]*agent[\s:]*(\*(?![\w.-])|\*?[\w.-]*)", re.IGNORECASE)
SIGNAL_LINE = re.compile(r"content[-\s]*signals?\s*:\s*(/\S*)?([^#]*)", re.IGNORECASE)


class Rules:
    """The robots.txt of one origin. An empty one allows everything."""

    def __init__(self, text: bytes) -> None:
        lines = [line.strip() for line in text.decode("utf-8-sig", "replace").splitlines()]
        self._crawling = Protego.parse("\n".join(map(_plain_agent, lines)))
        signals = _signals_as_rules(lines)
        self._training = Protego.parse(signals) if signals else None
        self.crawl_delay = max(self._crawling.crawl_delay(agent) or 0.0 for agent in AGENTS)

    def check(self, url: str) -> None:
        """Raise ItemError unless the URL may be fetched and trained on."""
        for rules, refusal in ((self._crawling, "robots_disallowed"), (self._training, "opted_out")):
            if rules is not None and not all(rules.can_fetch(url, agent) for agent in AGENTS):
                raise ItemError(refusal)


def _agent(line: str) -> str | None:
    """Protego misses "CCBot/2.0", and copies each rule for each agent of its group, which is quadratic."""
    if not (match := AGENT_LINE.match(line)):
        return None
    name = match[1] if match[1] == "*" else match[1].lstrip("*").lower()
    return name if name in (*AGENTS, "*") else "other"


def _plain_agent(line: str) -> str:
    return f"User-agent: {agent}" if (agent := _agent(line)) else line


def _signals_as_rules(lines: list[str]) -> str:
    """A signal is addressed and matched as a rule is, so Protego can do that. Of a yes and a no, the no counts."""
    by_agent: dict[str, dict[str, bool]] = {}
    for agent, path, allowed in _signals(lines):
        paths = by_agent.setdefault(agent, {})
        paths[path] = allowed and paths.get(path, True)
    return "".join(
        f"User-agent: {agent}\n" + "".join(f"{'Allow' if yes else 'Disallow'}: {path}\n" for path, yes in paths.items())
        for agent, paths in by_agent.items()
    )


def _signals(lines: list[str]) -> Iterator[tuple[str, str, bool]]:
    """Agent, path and whether training is allowed. A signal that stands apart from any group is for everyone."""
    group, in_heading = {"*"}, False
    for line in lines:
        if agent := _agent(line):
            group, in_heading = (group if in_heading else set()) | {agent}, True
        elif not line:
            group = group if in_heading else group | {"*"}
        elif not line.startswith("#"):
            in_heading = False
            if (signal := SIGNAL_LINE.match(line)) and (allowed := training_signal(signal[2])) is not None:
                yield from ((agent, signal[1] or "/", allowed) for agent in group)
