# Reads Snakemake's log events. Shows progress in place of its job blocks, and writes work/progress.json for `status`.

import logging

from snakemake.settings.enums import Quietness
from snakemake_interface_logger_plugins.common import LogEvent

from tsuzuri.progress.display import Display, display_on
from tsuzuri.progress.ending import closing_lines
from tsuzuri.progress.tracker import PlannedJob, Tracker


class Progress(logging.Handler):
    """Hears every event. Snakemake's log file gets them all as well, whatever the terminal shows."""

    def __init__(self):
        super().__init__()
        self.tracker, self.is_executing, self.has_failed = None, False, False
        wishes, logger = workflow.output_settings, logging.getLogger("snakemake.logging")
        terminal = next((each for each in logger.handlers if each.name == "DefaultStreamHandler"), None)
        quiet = wishes.quiet or ()
        self.display = Display(sys.stderr)
        if terminal and not (wishes.printshellcmds or wishes.verbose or wishes.debug_dag or Quietness.ALL in quiet):
            if Quietness.PROGRESS not in quiet:
                self.display = display_on(terminal.stream)
            terminal.addFilter(self.is_shown)
        logger.addHandler(self)

    def is_shown(self, record):
        event = getattr(record, "event", None)
        self.is_executing |= event == LogEvent.WORKFLOW_STARTED and not workflow.output_settings.dryrun
        if not self.tracker:
            return not (self.is_executing and event and record.levelno < logging.WARNING)
        if record.levelno < logging.ERROR:
            return record.levelno >= logging.WARNING
        # `fail` names each failed job and its cause. Snakemake's accounts of the same are left to its log.
        is_of_a_command = event == LogEvent.JOB_ERROR or getattr(record, "exception", None) == "RuleException"
        return not (is_of_a_command or self.tracker.has_ended or (not event and self.tracker.has_failures))

    def emit(self, record):
        if not self.tracker:
            return
        event = getattr(record, "event", None)
        # Snakemake closes a failed run with an error of its own, and an interrupted one without.
        self.has_failed |= not event and record.levelno >= logging.ERROR
        if event == LogEvent.JOB_INFO:
            self.tracker.started(record.jobid)
        elif event == LogEvent.JOB_FINISHED:
            self.tracker.finished(record.job_id)
        elif event == LogEvent.JOB_ERROR:
            self.tracker.failed(record.jobid, record.rule_msg)

    def begin(self):
        dag, order = workflow.dag, stages_in_order()
        jobs = sorted((each for each in dag.jobs if each.log), key=lambda each: order.index(stage_of(each.name)))
        self.tracker = Tracker(
            (
                PlannedJob(
                    id=dag.jobid(each),
                    stage=stage_of(each.name),
                    name=" ".join([stage_of(each.name), *filter(None, each.wildcards_dict.values())]),
                    log=str(each.log[0]),
                    ledger=str(each.output.get("ledger", "")) or None,
                    is_needed=dag.needrun(each),
                    minutes=each.resources.get("runtime", 1) if dag.needrun(each) else 1,
                )
                for each in jobs
            ),
            self.display,
        )

    def succeed(self):
        self.tracker.end("finished")
        print(*closing_lines(plan), sep="\n", file=sys.stderr)

    def fail(self, logs):
        lines = self.tracker.end("failed" if self.has_failed else "stopped")
        if not lines:
            lines = [f"The run has stopped. The same command goes on from here.\n  Log: {', '.join(logs)}"]
        print(*lines, sep="\n", file=sys.stderr)


progress = Progress() if workflow.is_main_process else None


onstart:
    with ending_in_one_line():
        launch.claim_folder(plan)
    progress.begin()


onsuccess:
    progress.succeed()


onerror:
    progress.fail(log)
