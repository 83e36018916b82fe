# Which records a batch makes, and when it is due.
ON_A_CLUSTER = "batch" in workflow.resource_settings.overwrite_threads  # as profiles/slurm sets it
N_JOBS = batches.jobs_in_folds(DESIGN, len(DATASETS))
IS_LARGE = N_JOBS > batches.MOST_JOBS
PLANNED = batches.batches_of(DESIGN, CONFIG["batch"], enlarged=IS_LARGE and not ON_A_CLUSTER)
BATCHES = PLANNED | {fold: [fold] for fold in DESIGN.folds}
OWN_RULES = {*batches.RULES, *jobs.__all__, "report_page", "all", "default"}


def is_batched():
    return ON_A_CLUSTER or IS_LARGE or bool(workflow.executor_plugin and workflow.non_local_exec)


def is_plain_run():
    """Whether it really runs the whole study and nothing else, so that no other job can ask for a fold's records."""
    asked = workflow.dag_settings
    is_whole = set(asked.targets) <= {"all"} and not (asked.forcerun or asked.until or asked.omit_from)
    is_ours = {rule.name for rule in workflow.rules} <= OWN_RULES
    return is_whole and is_ours and bool(workflow.executor_plugin) and not (workflow.dryrun or workflow.touch)


@cache
def new_folds(dataset):
    """In a study of many jobs, a fold that has no record yet is a batch of its own."""
    folds = DESIGN.folds if N_JOBS > batches.JOBS_IN_A_BATCH and is_plain_run() else []
    return [fold for fold in folds if batches.is_new(records_in(dataset, fold))]


def unbatched_folds(dataset):
    return [fold for fold in DESIGN.folds if fold not in new_folds(on_disk(dataset))]


def records_to_gather(wildcards):
    dataset = wildcards.dataset
    return [] if is_batched() else leaves(records_of(dataset, wildcards.part, unbatched_folds(dataset)))


def batches_to_gather(wildcards):
    kind = "permutations" if wildcards.part == "permutations" else "folds"
    if is_batched():
        names = [name for name in PLANNED if name.startswith(kind)]
    else:
        names = new_folds(wildcards.dataset) if kind == "folds" else []
    return [filled(rules.batch.output[0], dataset=wildcards.dataset, batch=name) for name in names]


def to_wait_for(input):
    return {"batches": list(input.batches), "latency": workflow.execution_settings.latency_wait}


def records_in_batch(wildcards):
    return records_in(wildcards.dataset, wildcards.batch)


def steps_of(wildcards):
    if ON_A_CLUSTER or workflow.remote_exec:
        return None  # a submission shares its folds among its own cores
    inner = {name: getattr(rules, name) for name in batches.RULES}
    patterns = {name: (str(rule.output[0]), str(rule.log[0])) for name, rule in inner.items()}
    name, dataset = wildcards.dataset, str(filled(rules.read.output.dataset, dataset=wildcards.dataset))
    return Steps(DESIGN, patterns, name, dataset, is_prepared(name), BATCHES[wildcards.batch])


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
