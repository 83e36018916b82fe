# Use with --profile. It adds to profiles/default.
executor: slurm
jobs: 50
latency-wait: 60
# Here and not in a rule, whose retries would also apply inside each submission.
retries: 2
# Snakemake waits for ever for a preempted job that SLURM does not put back in the queue.
slurm-requeue: true
# The cores of one submission, which works on that many folds at once. Setting this also makes a
# dry run plan batches.
set-threads:
  batch: 1
# For your cluster, for example:
# default-resources: {slurm_account: my-lab, slurm_partition: short}
