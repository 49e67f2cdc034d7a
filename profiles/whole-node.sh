#!/usr/bin/env bash
#PBS -l select=1 -l place=excl -l walltime=12:00:00 -j oe -V -S /bin/bash
#$ -l h_rt=12:00:00 -j y -cwd -V -S /bin/bash
#SBATCH --nodes=1 --exclusive --mem=0 --time=12:00:00
#
# Runs the workflow on one node, stops before the time limit, and submits itself again until the run has finished.
# Copy it into the run folder, beside config.yaml. Add your queue and account above, and submit it from there.
submit="qsub whole-node.sh" # On Slurm: sbatch whole-node.sh
start_jobs_for=11h  # Of the 12 hours above.
finish_jobs_for=50m # What still runs then is interrupted, and goes on in the next job.

cd "${PBS_O_WORKDIR:-.}" || exit 1
memory_mb=$(awk '/^MemAvailable/ { print int($2 / 1024) }' /proc/meminfo)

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
