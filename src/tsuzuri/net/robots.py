"""What a site's robots.txt allows: its rules for robots, and its Content-Signal and Content-Usage about training."""

import re
from collections.abc import Iterator, Sequence

from protego import Protego

from tsuzuri.core.errors import ItemError
from tsuzuri.net.opt_outs import AGENT, IMAGE_AGENTS, allows_training

MAX_BYTES = 500 << 10
_AGENT_LINE = re.compile(r"user[-\s]*agent[\s:]*([^#]*)", re.IGNORECASE)
_AGENT_NAME = re.compile(r"[*\w.-]+")
_PREFERENCE_LINE = re.compile(r"content[-\s]*(?:signals?|usage)\s*:\s*([/*]\S*)?([^#]*)", re.IGNORECASE)


class Rules:
    """The robots.txt of one origin. An empty one allows everything."""

    def __init__(self, text: bytes, agents: Sequence[str] = IMAGE_AGENTS) -> None:
        """The groups for all of `agents` must allow a URL. The group for `*` counts where there is none for us."""
        lines = [line.strip() for line in text.decode("utf-8-sig", "replace").splitlines()]
        named = {agent for line in lines for agent in _agents_on(line)}
        self._agents = {AGENT.lower(), *named.intersection(agents)}
        self._crawling = Protego.parse("\n".join(map(_with_plain_agents, lines)))
        preferences = _preferences_as_rules(lines)
        self._training = Protego.parse(preferences) if preferences else None
        self.crawl_delay = max(self._crawling.crawl_delay(agent) or 0.0 for agent in self._agents)

    def check(self, url: str) -> None:
        """Raise ItemError unless the URL may be fetched and trained on."""
        for rules, refusal in ((self._crawling, "robots_disallowed"), (self._training, "opted_out")):
            if rules is not None and not all(rules.can_fetch(url, agent) for agent in self._agents):
                raise ItemError(refusal)


def _agents_on(line: str) -> set[str]:
    """Protego misses "CCBot/2.0" and several names on a line, and takes quadratic time for a group of many agents.

    >>> sorted(_agents_on("User-agent: GPTBot, CCBot/2.0 img2dataset # AI")), _agents_on("Allow: /")
    (['ccbot', 'img2dataset', 'other'], set())
    """
    if not (match := _AGENT_LINE.match(line)):
        return set()
    names = {name.strip("*") or "*" for name in _AGENT_NAME.findall(match[1].lower())}
    return {name if name in (*IMAGE_AGENTS, "*") else "other" for name in names} or {"other"}


def _with_plain_agents(line: str) -> str:
    return "\n".join(f"User-agent: {agent}" for agent in sorted(_agents_on(line))) or line


def _preferences_as_rules(lines: list[str]) -> str:
    """A preference is addressed and matched as a rule is, so Protego can do that. Of a yes and a no, the no counts."""
    by_agent: dict[str, dict[str, bool]] = {}
    for agent, path, allowed in _preferences(lines):
        paths = by_agent.setdefault(agent, {})
        paths[path] = allowed and paths.get(path, True)
    return "".join(
        f"User-agent: {agent}\n" + "".join(f"{'Allow' if yes else 'Disallow'}: {path}\n" for path, yes in paths.items())
        for agent, paths in by_agent.items()
    )


def _preferences(lines: list[str]) -> Iterator[tuple[str, str, bool]]:
    """Agent, path and whether training is allowed. A line that stands apart from any group is for everyone."""
    group, in_heading = {"*"}, False
    for line in lines:
        if agents := _agents_on(line):
            group, in_heading = (group if in_heading else set()) | agents, True
        elif not line:
            group = group if in_heading else group | {"*"}
        elif not line.startswith("#"):
            in_heading = False
            if (stated := _PREFERENCE_LINE.match(line)) and (allowed := allows_training(stated[2])) is not None:
                yield from ((agent, stated[1] or "/", allowed) for agent in group)
