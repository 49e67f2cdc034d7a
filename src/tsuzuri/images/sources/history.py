"""What earlier runs fetched, and the keeping of what this one does."""

from collections.abc import Iterator, Set
from contextlib import ExitStack, closing, contextmanager

from tsuzuri.config.network import Network
from tsuzuri.core.errors import UNEXPECTED
from tsuzuri.images.sources.worklist import Worklist
from tsuzuri.net import outcomes
from tsuzuri.net.client import Result, raise_file_limit
from tsuzuri.storage.packs import STORE, Entry, Pack


class History:
    """Each result is stored with the settings that decided it, and counts only while they have those values."""

    def __init__(self, worklist: Worklist, packs: dict[int, Pack], network: Network, retry: int) -> None:
        self._worklist = worklist
        self._packs = packs
        self._settings = {key: getattr(network, key) for key in outcomes.DECIDED_BY.values()} | {"retry": retry}
        self._held: set[str] = set()
        self.has_image = False

    def recall(self) -> None:
        for pack in self._packs.values():
            for entry in pack.recover():
                if entry.conditions.items() <= self._settings.items():
                    self._settle(pack, entry)

    def keep(self, result: Result) -> None:
        """A failure that an outage could have caused is only held, until `store_held`."""
        if result.outcome == UNEXPECTED:  # Not stored, so that a mended Tsuzuri tries again.
            self._worklist.settle(result.url, result.outcome)
        elif result.outcome in outcomes.TRANSIENT or (result.outcome in outcomes.SUSPECT and not self.has_image):
            self._worklist.hold(result.url, result.outcome)
            self._held.add(result.outcome)
        else:
            key = "allow_private_addresses" if result.private else self._decided_by(result.outcome)
            self._settle(*self._append(result, key))

    def store_held(self, but_for: Set[str] = frozenset()) -> None:
        for outcome in sorted(self._held - but_for):
            for url in self._worklist.take_held(outcome):
                self._append(Result(url, outcome), self._decided_by(outcome))
        self._held &= but_for

    def _decided_by(self, outcome: str) -> str | None:
        # A 403 is often a block that is lifted later. Without a single image, no answer is beyond doubt.
        doubtful = {"forbidden"} if self.has_image else outcomes.SUSPECT
        return "retry" if outcome in outcomes.TRANSIENT or outcome in doubtful else outcomes.DECIDED_BY.get(outcome)

    def _append(self, result: Result, decided_by: str | None) -> tuple[Pack, Entry]:
        pack = self._packs[self._worklist.partition_of(result.url)]
        conditions = {decided_by: self._settings[decided_by]} if decided_by else {}
        final_url = result.final_url if result.final_url != result.url else None
        return pack, pack.append(result.url, result.outcome, conditions, result.body, final_url or "")

    def _settle(self, pack: Pack, entry: Entry) -> None:
        if entry.length > self._settings["max_bytes"]:
            self._worklist.settle(entry.url, "too_large")
        else:
            self._worklist.settle(entry.url, entry.outcome, pack.reference(entry), entry.final_url)
            self.has_image |= entry.outcome == outcomes.OK


@contextmanager
def open_history(worklist: Worklist, network: Network, retry: int) -> Iterator[History]:
    """Lock the packs of the worklist's partitions, and settle every URL that they know."""
    raise_file_limit()
    with ExitStack() as opened:
        packs = {number: opened.enter_context(closing(Pack(STORE, number))) for number in worklist.partitions()}
        history = History(worklist, packs, network, retry)
        history.recall()
        yield history
