#!/usr/bin/env bash
#PBS -l select=1 -l place=excl -l walltime=12:00:00 -j oe -V -S /bin/bash
#$ -l node_f=1
#$ -l h_rt=12:00:00 -j y -cwd -V -S /bin/bash
#SBATCH --nodes=1 --exclusive --mem=0 --time=12:00:00
#
# Runs the workflow on one node, stops before the time limit, and submits itself again until the run has finished.
# Copy it into the run folder, beside config.yaml, and submit it from there; docs/clusters.md has the commands.
# node_f is TSUBAME's name for a whole node. On another Grid Engine put your site's there, such as exclusive=true.
submit="qsub $TSUZURI_QSUB whole-node.sh" # The next job gets no options but these and the lines above.
[ -z "$SLURM_JOB_ID" ] || submit="sbatch whole-node.sh"
start_jobs_for=11h  # Of the 12 hours above.
finish_jobs_for=50m # What still runs then is interrupted, and goes on in the next job.

cd "${PBS_O_WORKDIR:-.}" || exit 1
memory_mb=${TSUZURI_MEMORY_MB:-$(awk '/^MemAvailable/ { print int($2 / 1024) }' /proc/meminfo)}

set -m # Gives the run a process group of its own, and lets it hear SIGINT.
tsuzuri run --cores all --resources mem_mb="$memory_mb" &
run=$!
(
    sleep "$start_jobs_for" && touch .out-of-time && kill -TERM $run
    sleep "$finish_jobs_for" && kill -INT -- -$run
    sleep 60 && kill -KILL -- -$run
) &
timer=$!
disown $timer
wait $run
status=$?
kill -- -$timer

# A run that ended by itself has finished or needs you, and is not submitted again.
rm .out-of-time 2>/dev/null || exit $status
$submit
