#!/bin/sh
# properties = {properties}
# Leaves signs of life and the exit status where scripts/job_status.sh looks, so that no accounting is needed.
cd "${{PBS_O_WORKDIR:-.}}" || exit 1
id=${{PBS_JOBID:-${{SLURM_JOB_ID:-$JOB_ID}}}}
note=$PWD/logs/cluster/${{id%%.*}}
while sleep 10 && kill -0 $$; do touch "$note.alive"; done >/dev/null 2>&1 &
heartbeat=$!
({exec_job})
status=$?
kill $heartbeat
echo $status >"$note.exit"
# Grid Engine would take 99 and 100 as requests to keep the job.
[ $status = 0 ]
