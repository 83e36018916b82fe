# Which records a batch makes, and when it is due.
ON_A_CLUSTER = "batch" in workflow.resource_settings.overwrite_threads  # as profiles/slurm sets it
IS_LARGE = batches.is_large(DESIGN, len(DATASETS))
BATCHES = batches.batches_of(DESIGN, CONFIG["batch"], enlarged=IS_LARGE and not ON_A_CLUSTER)


def is_batched():
    return ON_A_CLUSTER or IS_LARGE or bool(workflow.executor_plugin and workflow.non_local_exec)


def records_to_gather(wildcards):
    return [] if is_batched() else leaves(records_of(wildcards.dataset, wildcards.part))


def batches_to_gather(wildcards):
    kind = "permutations" if wildcards.part == "permutations" else "folds"
    names = [name for name in BATCHES if name.startswith(kind) and is_batched()]
    return [filled(rules.batch.output[0], dataset=wildcards.dataset, batch=name) for name in names]


def records_in_batch(wildcards):
    return records_in(wildcards.dataset, wildcards.batch)


def forced_in_batch(wildcards):
    """What --forcerun names, of the rules and files that run inside this batch."""
    forced = workflow.dag_settings.forcerun
    names = [name for name in batches.RULES if getattr(rules, name).rule.name in forced]
    return names + [str(Path(path).absolute()) for path in records_in_batch(wildcards) if path in forced]


def batch_is_due(wildcards):
    marker = filled(rules.batch.output[0], **wildcards)
    is_done = batches.is_done(marker, records_in_batch(wildcards)) and not forced_in_batch(wildcards)
    return [] if is_done else this_start()


def batch_stamps(wildcards):
    kinds = (
        ["permutations"]
        if wildcards.batch.startswith("permutations")
        else ["splits", "chains", "selector", "learner", "rater"]
    )
    return [stamp(*key) for key in STAMPS if key[0] in kinds]


def selections_in_batch(wildcards):
    folds = len(BATCHES[wildcards.batch]) * (len(DESIGN.folds) if wildcards.batch.startswith("permutations") else 1)
    return folds * len(DESIGN.selectors) * (1 + len(DESIGN.learners) / 10)


def logs_inside(job):
    """The records that a batch makes, by their logs."""
    records = records_in_batch(job.wildcards) if job.name == rules.batch.rule.name else []
    return {f"{RESULTS}/logs/{path.removeprefix(f'{RESULTS}/').rpartition('.')[0]}.log": path for path in records}
