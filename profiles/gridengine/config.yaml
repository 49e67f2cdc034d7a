# The account and the queues go under `cluster:` in your config file, and any other options of qsub in the variable
# TSUZURI_QSUB; see docs/clusters.md.
executor: cluster-generic
# mem_free, since h_vmem also counts address space that a job never touches.
cluster-generic-submit-cmd: >-
  mkdir -p logs/cluster; queue={resources.queue:q} account={resources.account:q} gpus={resources.gpu}; gpus=${{gpus#0}};
  qsub -terse -cwd -V -S /bin/sh -N {name} -j y -o logs/cluster/ ${{queue:+-q "$queue"}} ${{account:+-A "$account"}}
  -l mem_free={resources.mem_mb}M,h_rt=$(({resources.runtime} * 60))${{gpus:+,gpu=$gpus}}
  $TSUZURI_QSUB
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
