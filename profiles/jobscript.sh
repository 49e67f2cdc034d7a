#!/bin/sh
# properties = {properties}
# Leaves the job's exit status where scripts/job_status.sh looks, so that no accounting is needed.
cd "${{PBS_O_WORKDIR:-.}}" || exit 1
id=${{PBS_JOBID:-${{SLURM_JOB_ID:-$JOB_ID}}}}
({exec_job})
status=$?
echo $status >"logs/cluster/${{id%%.*}}.exit"
# Grid Engine would take 99 and 100 as requests to keep the job.
[ $status = 0 ]
