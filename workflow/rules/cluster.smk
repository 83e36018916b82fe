rule batch:
    """On a cluster, do the work of several folds in one submission. Each task still writes its own file."""
    input:
        session.batch_needs,
    output:
        session.path(records.BATCH),
    log:
        session.log(records.BATCH),
    retries: 2
    resources:
        mem_mb=lambda wildcards, threads, attempt: session.batches.memory_mb(wildcards.batch, threads, attempt),
        runtime=lambda wildcards, attempt: session.batches.minutes(wildcards.batch, attempt),
    run:
        session.run_batch(wildcards.batch, threads)
