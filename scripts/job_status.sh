#!/bin/sh
# job_status.sh pbs|gridengine|slurm JOB prints running, success or failed, for Snakemake, in the run folder.
# The job's notes in logs/cluster/ come from profiles/jobscript.sh (.exit, .alive) and submit_job.sh (.queued).
job=$2 note=logs/cluster/${2%%.*} latency=${TSUZURI_LATENCY_WAIT:-60}

end() {
    rm -f "$note.exit" "$note.alive" "$note.queued" "$note.gone"
    echo "$1"
    exit
}

command -v timeout >/dev/null || timeout() { shift && "$@"; }
says() { echo "$answer" | grep -qE "$1"; }

if [ -s "$note.exit" ]; then
    [ "$(cat "$note.exit")" = 0 ] && end success
    end failed
fi

case $1 in
pbs) ask="qstat -f" cancel=qdel ;;
gridengine) ask="qstat -j" cancel=qdel ;;
slurm) ask="squeue --noheader --format=%T --jobs" cancel=scancel ;;
esac
answer=$(LC_ALL=C timeout 120 $ask "$job" 2>&1)
[ $? != 124 ] || answer="$ask timed out"

if says 'error reason|too many failed attempts'; then
    # It would stay in the queue for ever.
    echo "$answer" | grep -e "error reason" -e "failed attempts" >&2
    $cancel "$job" >&2
    end failed
elif [ -z "$answer" ] || says 'Unknown Job Id|Job has finished|No unfinished job|do not exist|Invalid job id' ||
    says 'job_state = [FX]|^(COMPLETED|CANCELLED|FAILED|TIMEOUT|OUT_OF_MEMORY|NODE_FAIL|BOOT_FAIL|DEADLINE|PREEMPTED)$'; then
    # Killed, unless its note is still on its way through the shared file system.
    patience=$latency cancel=true
elif says 'job_state = |^job_number:|^(PENDING|RUNNING|CONFIGURING|COMPLETING|SUSPENDED|STOPPED|REQUEUE[A-Z_]*)$' ||
    says "^ *${job%%.*}[. ].*\b(QUEUED|RUNNING|HOLD|HELD|WAITING|BEGUN|EXITING|[QRHWE])\b" ||
    rm "$note.alive" 2>/dev/null; then
    rm -f "$note.gone"
    echo running
    exit
elif says 'Connection refused|[Cc]annot connect|[Uu]nable to contact|commlib error|timed out'; then
    patience=3600 # A scheduler that is restarting.
else
    patience=$((5 * latency + 30)) # A running job would leave several signs of life in that time.
fi

[ -s "$note.gone" ] || date +%s >"$note.gone"
if [ $(($(date +%s) - $(cat "$note.gone"))) -ge "$patience" ]; then
    printf 'Job %s left no exit status and counts as failed. The scheduler says: %s\n' "$job" "$answer" >&2
    timeout 120 $cancel "$job" >&2
    end failed
fi
echo running
