# For PBS Professional and OpenPBS. The account and the queues go under `cluster:` in your config file, and any other
# options of qsub in the variable TSUZURI_QSUB; see docs/clusters.md.
executor: cluster-generic
cluster-generic-submit-cmd: >-
  sh "$TSUZURI_SCRIPTS/submit_job.sh" pbs name={name} threads={threads} memory_mb={resources.mem_mb}
  minutes={resources.runtime} gpus={resources.gpu} queue={resources.queue:q} account={resources.account:q}
  machine={resources.machine:q}
cluster-generic-status-cmd: sh "$TSUZURI_SCRIPTS/job_status.sh" pbs
cluster-generic-cancel-cmd: qdel
jobscript: ../jobscript.sh
jobs: 200
max-status-checks-per-second: 4
# The rules ask for more memory and time on each attempt.
retries: 2
# Small jobs start sooner, and one that asks for more cores than a node has would wait for ever.
max-threads: 2
latency-wait: 60
