rule fetch:
    """Download one dataset into the user's cache."""
    input:
        settings=stamp("dataset", "{dataset}"),
    output:
        "<results>/{dataset}/download.json",
    log:
        "<results>/logs/{dataset}/download.log",
    localrule: True
    params:
        source=of("dataset", DATASETS),
    run:
        jobs.fetch(wildcards.dataset, params.source, out=output[0], log=log[0])


rule read:
    """Read one dataset from the user's files."""
    input:
        files=of("dataset", {name: data_files([source]) for name, source in DATASETS.items()}),
        download=download_of,
        settings=stamp("dataset", "{dataset}"),
    output:
        dataset="<results>/{dataset}/dataset.npz",
        description="<results>/{dataset}/dataset.json",
        receipt="<results>/.state/read/{dataset}.json",
    log:
        "<results>/logs/{dataset}/dataset.log",
    localrule: True
    params:
        source=of("dataset", DATASETS),
    run:
        jobs.read(wildcards.dataset, params.source, **output, log=log[0])


RESULTS = Path(rules.read.output.dataset).parents[1]  # <results>, after any prefix of a module
NEW_STAMPS = stamps_to_make(workflow, STAMPS, CONFIG, RESULTS)


rule check:
    """Check every dataset against the settings, then write the stamps of those that are new.

    Whatever rests on a changed setting, file or method has one of these as an input, so it waits for this to pass.
    """
    input:
        files=data_files([*DATASETS.values(), *COHORTS.values()]),
        now=this_start() if NEW_STAMPS else [],
    output:
        passed="<results>/.state/check.json",
        stamps=[stamp(new.kind, new.name) for new in NEW_STAMPS],
    log:
        "<results>/logs/check.log",
    retries: 0
    localrule: True
    run:
        jobs.check(CONFIG, NEW_STAMPS, RESULTS, out=output.passed, log=log[0])
