rule plan_batch:
    """List the records of one submission. This runs whenever one is missing, outdated or forced."""
    input:
        dataset=rules.read.output.dataset,
        settings=batch_stamps,
        now=batch_is_due,
    output:
        "<results>/.state/batches/{dataset}/{batch}.plan.json",
    log:
        "<results>/logs/{dataset}/batches/{batch}.plan.log",
    localrule: True
    params:
        settings=of("dataset", {name: CONFIG.of_batch(name, RESULTS) for name in DATASETS}),
        records=records_in_batch,
        forced=forced_in_batch,
    run:
        jobs.plan_batch(**params, out=output[0], log=log[0])


rule batch:
    """Run the rules of several folds or permutations as one job: on a cluster, in a very large study, and for a new fold."""
    input:
        plan=rules.plan_batch.output[0],
        description=rules.read.output.description,
    output:
        "<results>/.state/batches/{dataset}/{batch}.json",
    log:
        "<results>/logs/{dataset}/batches/{batch}.log",
    resources:
        mem_mb=lambda wildcards, input, threads, attempt: batches.memory_mb(input.description, threads, attempt),
        runtime=lambda wildcards, input, attempt: batches.minutes(
            input.description, selections_in_batch(wildcards), attempt
        ),
    run:
        jobs.batch(input.plan, steps_of(wildcards), threads, out=output[0], log=log[0])
