# The account and the partitions go under `cluster:` in your config file; see docs/clusters.md.
__use_yte__: true
__definitions__:
  - import subprocess
  - has_accounting = "accounting_storage/slurmdbd" in subprocess.getoutput("scontrol show config")
# Without accounting, the Slurm plugin waits for ever on a job that squeue no longer lists.
executor: ?"slurm" if has_accounting else "cluster-generic"
slurm-status-command: sacct
cluster-generic-submit-cmd: >-
  sh "$TSUZURI_SCRIPTS/submit_job.sh" slurm name={name} threads={threads} memory_mb={resources.mem_mb}
  minutes={resources.runtime} gpus={resources.gpu} queue={resources.queue:q} account={resources.account:q}
cluster-generic-status-cmd: sh "$TSUZURI_SCRIPTS/job_status.sh" slurm
cluster-generic-cancel-cmd: scancel
jobscript: ../jobscript.sh
jobs: 200
# The rules ask for more memory and time on each attempt.
retries: 2
# Small jobs start sooner, and one that asks for more cores than a node has would wait for ever.
max-threads: 2
latency-wait: 60
