# Reads Snakemake's log events. Shows progress in place of its job blocks, and writes work/progress.json for `status`.

import logging

from snakemake.settings.enums import Quietness
from snakemake_interface_logger_plugins.common import LogEvent

from tsuzuri.progress.display import Display, Lines, Live
from tsuzuri.progress.ending import closing_lines
from tsuzuri.progress.tracker import PlannedJob, Tracker

STOPPING = ("Terminating processes", "Will exit after")
CHATTER = ("Using shell", "Conda environments: ignored")
TOLD_BY_US = ("Exiting because a job execution failed", "At least one job did not complete", "CalledProcessError")


def stage_of(job):
    return job.rule.params.stage["name"]


class Progress(logging.Handler):
    """Hears every event. Snakemake's log file gets them all as well, whatever the terminal shows."""

    def __init__(self):
        super().__init__()
        self.tracker, self.is_executing, self.is_stopping = None, False, False
        wishes, logger = workflow.output_settings, logging.getLogger("snakemake.logging")
        terminal = next((each for each in logger.handlers if each.name == "DefaultStreamHandler"), None)
        quiet = wishes.quiet or ()
        self.display = Display(sys.stderr)
        if terminal and not (wishes.printshellcmds or wishes.verbose or wishes.debug_dag or Quietness.ALL in quiet):
            is_live = terminal.stream.isatty() and os.environ.get("TERM") != "dumb"
            if Quietness.PROGRESS not in quiet:
                self.display = (Live if is_live else Lines)(terminal.stream)
            terminal.addFilter(self.is_shown)
        logger.addHandler(self)

    def is_shown(self, record):
        event, text = getattr(record, "event", None), str(record.msg)
        self.is_executing |= event == LogEvent.WORKFLOW_STARTED and not workflow.output_settings.dryrun
        if not self.is_executing:
            return True
        if record.levelno >= logging.WARNING:
            shown = event != LogEvent.JOB_ERROR and not any(words in text for words in TOLD_BY_US)
        else:
            shown = text.startswith(STOPPING) if self.tracker else not (event or text.startswith(CHATTER))
        if shown:
            self.display.make_room()
        return shown

    def emit(self, record):
        event = getattr(record, "event", None) if self.tracker else None
        self.is_stopping |= str(record.msg).startswith(STOPPING)
        if event == LogEvent.JOB_INFO:
            self.tracker.started(record.jobid)
        elif event == LogEvent.JOB_FINISHED:
            self.tracker.finished(record.job_id)
        elif event == LogEvent.JOB_ERROR:
            self.tracker.failed(record.jobid, record.rule_msg)

    def begin(self):
        dag, order = workflow.dag, list(STAGES)
        jobs = sorted((each for each in dag.jobs if each.log), key=lambda each: order.index(stage_of(each)))
        self.tracker = Tracker(
            (
                PlannedJob(
                    id=dag.jobid(each),
                    stage=stage_of(each),
                    name=" ".join([stage_of(each), *filter(None, each.wildcards_dict.values())]),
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
        lines = self.tracker.end("stopped" if self.is_stopping else "failed")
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
