"""Progress on a terminal, drawn by rich."""

import atexit
import os
import threading
from collections.abc import Mapping

from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Column, Table
from rich.text import Text

from tsuzuri.progress.display import Beats, Display, activity, clock, overall
from tsuzuri.progress.state import Jobs, RunState


def stage_table(stages: Mapping[str, Jobs], beats: Beats) -> Table:
    table = Table.grid(Column(no_wrap=True), Column(), Column(justify="right", no_wrap=True), Column(), padding=(0, 2))
    for stage, jobs in stages.items():
        bar = ProgressBar(jobs.total, jobs.done, width=20)
        table.add_row(stage, bar, f"{jobs.done:,}/{jobs.total:,}", Text(activity(jobs, beats.get(stage, []))))
    return table


class LiveTable(Display):
    """A table that is redrawn in place.

    Jobs and Snakemake write to the same terminal. While the table is up, their lines go through a pipe, so that rich
    can print them above it.
    """

    seconds = 0.5

    def begin(self, state: RunState) -> None:
        self._terminal = os.fdopen(os.dup(self._stream.fileno()), "w", encoding=self._stream.encoding, errors="replace")
        self._console = Console(file=self._terminal)
        self._live = Live(console=self._console, auto_refresh=False, redirect_stdout=False, redirect_stderr=False)
        self._live.start()
        self._console.show_cursor()  # A run that is killed could not bring it back.
        readable, writable = os.pipe()
        os.dup2(writable, self._stream.fileno())
        os.close(writable)
        self._relay = threading.Thread(target=self._print_lines, args=[readable], daemon=True)
        self._relay.start()
        atexit.register(self._release_terminal)
        self.update(state, {})

    def update(self, state: RunState, beats: Beats) -> None:
        stages = state.stages
        if len(stages) >= self._console.height and state.outcome == "running":
            stages = {name: jobs for name, jobs in stages.items() if jobs.done < jobs.total}
        self._live.update(Group(stage_table(stages, beats), Text(f"{clock(state)} {overall(state)}")), refresh=True)

    def end(self, state: RunState) -> None:
        self.update(state, {})
        self._release_terminal()

    def _print_lines(self, pipe: int) -> None:
        with os.fdopen(pipe, encoding=self._stream.encoding, errors="replace") as lines:
            for line in lines:
                self._console.print(Text.from_ansi(line.rstrip("\n")), soft_wrap=True)

    def _release_terminal(self) -> None:
        os.dup2(self._terminal.fileno(), self._stream.fileno())
        self._relay.join(timeout=1)  # A job that outlives an interrupt keeps the pipe open.
        self._live.stop()
