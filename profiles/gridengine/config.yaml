# The account and the queues go under `cluster:` in your config file, and any other options of qsub in the variable
# TSUZURI_QSUB; see docs/clusters.md.
executor: cluster-generic
cluster-generic-submit-cmd: >-
  sh "$TSUZURI_SCRIPTS/submit_job.sh" gridengine name={name} threads={threads} memory_mb={resources.mem_mb}
  minutes={resources.runtime} gpus={resources.gpu} queue={resources.queue:q} account={resources.account:q}
  machine={resources.machine:q} resource_type={resources.resource_type:q}
cluster-generic-status-cmd: sh "$TSUZURI_SCRIPTS/job_status.sh" gridengine
cluster-generic-cancel-cmd: qdel
jobscript: ../jobscript.sh
jobs: 200
max-status-checks-per-second: 4
# The rules ask for more memory and time on each attempt.
retries: 2
# More would need a parallel environment, which each site names differently.
max-threads: 1
latency-wait: 60
