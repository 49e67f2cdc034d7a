# For PBS Professional and OpenPBS. The account and the queues go under `cluster:` in your config file, and any other
# options of qsub in the variable TSUZURI_QSUB; see docs/clusters.md.
executor: cluster-generic
cluster-generic-submit-cmd: >-
  mkdir -p logs/cluster; queue={resources.queue:q} account={resources.account:q} gpus={resources.gpu}; gpus=${{gpus#0}};
  qsub -V -S /bin/sh -N {name} -j oe -o logs/cluster/ ${{queue:+-q "$queue"}} ${{account:+-P "$account"}}
  -l select=1:ncpus={threads}:mem={resources.mem_mb}mb${{gpus:+:ngpus=$gpus}} -l walltime=$(({resources.runtime} * 60))
  $TSUZURI_QSUB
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
