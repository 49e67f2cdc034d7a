# The account and the partitions go under `cluster:` in your config file; see docs/clusters.md.
__use_yte__: true
__definitions__:
  - import subprocess
  - has_accounting = "accounting_storage/slurmdbd" in subprocess.getoutput("scontrol show config")
# Without accounting, the Slurm plugin waits for ever on a job that squeue no longer lists.
executor: ?"slurm" if has_accounting else "cluster-generic"
slurm-status-command: sacct
cluster-generic-submit-cmd: >-
  mkdir -p logs/cluster; queue={resources.queue:q} account={resources.account:q} gpus={resources.gpu}; gpus=${{gpus#0}};
  submit() {{ id=$(sbatch --parsable "$@") && echo "${{id%;*}}"; }};
  submit --job-name {name} --output logs/cluster/%j.out ${{queue:+--partition "$queue"}} ${{account:+--account "$account"}}
  --cpus-per-task {threads} --mem {resources.mem_mb} --time {resources.runtime} ${{gpus:+--gpus $gpus}}
cluster-generic-status-cmd: sh "$TSUZURI_SCRIPTS/job_status.sh" slurm
cluster-generic-cancel-cmd: scancel
jobscript: ../jobscript.sh
jobs: 200
# The rules ask for more memory and time on each attempt.
retries: 2
# Small jobs start sooner, and one that asks for more cores than a node has would wait for ever.
max-threads: 2
latency-wait: 60
