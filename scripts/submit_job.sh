#!/bin/sh
# submit_job.sh pbs|gridengine|slurm [NAME=VALUE...] SCRIPT submits a job, in the run folder, and prints its id.
# It waits while the queue has no room. The profiles give the names, and planning/resources.py the values.
scheduler=$1
shift
name='' threads=1 memory_mb='' minutes='' gpus='' queue='' account='' machine='' resource_type=''
while [ $# -gt 1 ]; do
    eval "${1%%=*}=\${1#*=}"
    shift
done
script=$1 gpus=${gpus#0} seconds=$((minutes * 60))
mkdir -p logs/cluster

# TSUZURI_QSUB is left without quotes, as it holds several options.
case $scheduler in
pbs)
    set -- qsub -V -S /bin/sh -N "$name" -j oe -o logs/cluster/ ${queue:+-q "$queue"}
    if [ "$machine" = miyabi ]; then
        # The queue decides what a node has.
        set -- "$@" ${account:+-W "group_list=$account"} -l select=1
    else
        set -- "$@" ${account:+-P "$account"} -l "select=1:ncpus=$threads:mem=${memory_mb}mb${gpus:+:ngpus=$gpus}"
    fi
    set -- "$@" -l "walltime=$seconds" $TSUZURI_QSUB
    ;;
gridengine)
    # mem_free, since h_vmem also counts address space that a job never touches.
    size=mem_free=${memory_mb}M${gpus:+,gpu=$gpus} account_option=-A
    [ -z "$resource_type" ] || size=$resource_type=1
    [ "$machine" != tsubame ] || account_option=-g
    set -- qsub ${account:+"$account_option" "$account"} -terse -cwd -V -S /bin/sh -N "$name" -j y -o logs/cluster/
    set -- "$@" ${queue:+-q "$queue"} -l "$size" -l "h_rt=$seconds" $TSUZURI_QSUB
    ;;
slurm)
    set -- sbatch --parsable --job-name "$name" --output logs/cluster/%j.out ${queue:+--partition "$queue"}
    set -- "$@" ${account:+--account "$account"} --cpus-per-task "$threads" --mem "$memory_mb" --time "$minutes"
    set -- "$@" ${gpus:+--gpus "$gpus"}
    ;;
esac

# Each start of Snakemake has its own folder of scripts, so the notes that a killed one left do not count.
start=$(dirname "$script")
has_jobs_queued() { grep -qsFx "$start" logs/cluster/*.queued; }

says_no_room() {
    ! echo "$1" | grep -qiE 'resource limit|time limit|walltime|h_rt' &&
        echo "$1" | grep -qiE 'limit|exceed|maximum|too many|allowed per|\bfull\b|try again|cannot connect|unable to contact'
}

deadline=$(($(date +%s) + ${TSUZURI_QUEUE_WAIT:-86400})) pause=1
while :; do
    # Sites word a full queue as they like, so any refusal is taken for one as long as this run has jobs there.
    has_jobs_queued && may_be_full=true || may_be_full=false
    answer=$(LC_ALL=C "$@" "$script" 2>&1) && break
    [ $pause != 1 ] || printf '%s\n' "$answer" >&2
    { $may_be_full || says_no_room "$answer"; } && [ "$(date +%s)" -lt $deadline ] || exit 1
    [ $pause != 1 ] || echo "Waiting for room in the queue to submit $name." >&2
    sleep $pause
    [ $pause -ge 16 ] || pause=$((pause * 2))
done

# A site may put a banner around the id.
job=$(echo "$answer" | sed -nE 's/^(Your job )?([0-9]+(\.[^ ]*)?)(;.*| \(".*)?$/\2/p' | tail -n 1)
if [ -z "$job" ]; then
    printf '%s gave no job id: %s\n' "$1" "$answer" >&2
    exit 1
fi
echo "$start" >"logs/cluster/${job%%.*}.queued"
echo "$job"
