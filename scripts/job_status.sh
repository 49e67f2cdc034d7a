#!/bin/sh
# job_status.sh pbs|gridengine|slurm JOB prints running, success or failed, for Snakemake, in the run folder.
job=$2 note=logs/cluster/${2%%.*}

end() {
    rm -f "$note.exit" "$note.gone"
    echo "$1"
    exit
}

if [ -s "$note.exit" ]; then
    [ "$(cat "$note.exit")" = 0 ] && end success
    end failed
fi

# Any other answer, such as that of a scheduler that is restarting, means "ask again".
case $1 in
pbs) answer=$(LC_ALL=C qstat -f "$job" 2>&1) ;;
gridengine) answer=$(LC_ALL=C qstat -j "$job" 2>&1) ;;
slurm) answer=$(LC_ALL=C squeue --noheader --format=%T --jobs "$job" 2>&1) ;;
esac
case $answer in
*"error reason"* | *"too many failed attempts"*)
    # It would stay in the queue for ever.
    echo "$answer" | grep -e "error reason" -e "failed attempts" >&2
    qdel "$job" >&2
    end failed
    ;;
"" | *"Unknown Job Id"* | *"Job has finished"* | *"do not exist"* | *"Invalid job id"* | \
    COMPLETED | CANCELLED | FAILED | TIMEOUT | OUT_OF_MEMORY | NODE_FAIL | BOOT_FAIL | DEADLINE | PREEMPTED)
    # Killed, unless its note is still on its way through the shared file system.
    [ -s "$note.gone" ] || date +%s >"$note.gone"
    [ $(($(date +%s) - $(cat "$note.gone"))) -lt "${TSUZURI_LATENCY_WAIT:-60}" ] || end failed
    ;;
esac
echo running
