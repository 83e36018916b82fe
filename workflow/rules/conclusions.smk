rule gather:
    """Collect one dataset's folds, difficulty ratings or permutations in one file."""
    input:
        records=records_to_gather,
        batches=batches_to_gather,
        settings=of("part", {"folds": stamp("folds"), "difficulty": stamp("difficulty"), "permutations": stamp("null")}),
    output:
        "<results>/.state/gathered/{dataset}/{part}.npz",
    log:
        "<results>/logs/{dataset}/gathered/{part}.log",
    localrule: True
    run:
        in_worker(jobs.gather, wildcards.part, records_of(**wildcards), **to_wait_for(input), out=output[0], log=log[0])


rule headline:
    """Pick one dataset's best method, and correct its AUC for the picking."""
    input:
        dataset=rules.read.output.dataset,
        folds="<results>/.state/gathered/{dataset}/folds.npz",
        settings=stamp("conclusions", "{dataset}"),
    output:
        "<results>/{dataset}/headline.json",
    log:
        "<results>/logs/{dataset}/headline.log",
    localrule: True
    run:
        in_worker(jobs.headline, input.dataset, input.folds, DESIGN, out=output[0], log=log[0])


rule quick_test:
    """Test the panel on shuffled labels. It needs no fold, so it can run beside them."""
    input:
        dataset=rules.read.output.dataset,
        description=rules.read.output.description,
        settings=lambda wildcards: stamp("quick_test"),
    output:
        "<results>/.state/quick_test/{dataset}.json",
    log:
        "<results>/logs/{dataset}/quick_test.log",
    resources:
        mem_mb=lambda wildcards, input, attempt: batches.memory_mb(input.description, 1, attempt),
        runtime=lambda wildcards, input, attempt: batches.minutes(input.description, 10, attempt),
    run:
        in_worker(jobs.quick_test, input.dataset, DESIGN.seed, out=output[0], log=log[0])


rule signature:
    """Run the chosen method on all samples, for the signature and the model, and test it against the baselines."""
    input:
        dataset=rules.read.output.dataset,
        description=rules.read.output.description,
        folds="<results>/.state/gathered/{dataset}/folds.npz",
        headline=rules.headline.output[0],
        quick_test=rules.quick_test.output[0] if DESIGN.panels else [],
    output:
        record="<results>/{dataset}/signature.json",
        table=report("<results>/{dataset}/signature.tsv", category="Signatures", labels={"dataset": "{dataset}"}),
        model="<results>/{dataset}/model.json",
        formula="<results>/{dataset}/formula.txt",
        samples="<results>/{dataset}/samples.tsv",
    log:
        "<results>/logs/{dataset}/signature.log",
    resources:
        mem_mb=lambda wildcards, input, attempt: batches.memory_mb(input.description, 1, attempt),
        runtime=lambda wildcards, input, attempt: batches.minutes(input.description, 10, attempt),
    run:
        in_worker(jobs.signature, dict(input), DESIGN, dict(output), log=log[0])


rule validate:
    """Score another cohort with the frozen model. Nothing depends on this but the tables and the report."""
    input:
        dataset=rules.read.output.dataset,
        model=rules.signature.output.model,
        files=of("dataset", {name: data_files([cohort]) for name, cohort in COHORTS.items()}),
        settings=stamp("validation", "{dataset}"),
    output:
        "<results>/{dataset}/validation.json",
    log:
        "<results>/logs/{dataset}/validation.log",
    localrule: True
    params:
        cohort=of("dataset", COHORTS),
        sheet=of("dataset", {name: DATASETS[name].get("samples") for name in COHORTS}),
    run:
        jobs.validate(input.dataset, input.model, **params, out=output[0], log=log[0])
