"""The two kinds of failure that are not bugs."""


class TsuzuriError(Exception):
    """A problem that the user can fix. It is shown as its message alone, without a traceback."""


class ItemError(Exception):
    """One record, page or image could not be processed. It is counted under `reason` and the job goes on."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason
