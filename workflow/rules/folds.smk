# A local batch that has no record yet makes these same calls from jobs/steps.py.
rule split:
    """Choose one fold's held-out samples."""
    input:
        dataset=rules.read.output.dataset,
        settings=stamp("splits"),
    output:
        "<results>/{dataset}/splits/{fold}.json",
    log:
        "<results>/logs/{dataset}/splits/{fold}.log",
    localrule: True
    params:
        seed=DESIGN.seed,
        place=of("fold", DESIGN.folds),
        n_folds=DESIGN.n_folds,
    run:
        jobs.split(input.dataset, **params, out=output[0], log=log[0])


rule prepare:
    """Learn how to scale, log, fill and clip, from one fold's training samples."""
    input:
        dataset=rules.read.output.dataset,
        split=rules.split.output[0],
    output:
        "<results>/{dataset}/preparations/{fold}.npz",
    log:
        "<results>/logs/{dataset}/preparations/{fold}.log",
    run:
        jobs.prepare(**input, out=output[0], log=log[0])


rule chains:
    """Run a search that selectors share: the panel's, for its sizes, or SVM-RFE's, for multistart, JOIN and ENSEMBLE."""
    input:
        dataset=rules.read.output.dataset,
        split=rules.split.output[0],
        preparation=preparation_of,
        settings=stamp("chains", "{search}"),
    output:
        "<results>/{dataset}/chains/{fold}/{search}.json",
    log:
        "<results>/logs/{dataset}/chains/{fold}/{search}.log",
    params:
        search=of("search", DESIGN.searches),
    run:
        jobs.chains(input, params.search, out=output[0], log=log[0])


rule select:
    """Select features on one fold's training samples."""
    input:
        dataset=rules.read.output.dataset,
        split=rules.split.output[0],
        preparation=preparation_of,
        chains=search_of,
        settings=stamp("selector", "{selector}"),
    output:
        "<results>/{dataset}/selections/{fold}/{selector}.json",
    log:
        "<results>/logs/{dataset}/selections/{fold}/{selector}.log",
    params:
        selector=of("selector", DESIGN.selectors),
    run:
        jobs.select(input, params.selector, out=output[0], log=log[0])


rule evaluate:
    """Fit one learner on one fold's selected features, and score the held-out samples."""
    input:
        dataset=rules.read.output.dataset,
        split=rules.split.output[0],
        preparation=preparation_of,
        selection=rules.select.output[0],
        settings=stamp("learner", "{learner}"),
    output:
        "<results>/{dataset}/evaluations/{fold}/{selector}/{learner}.json",
    log:
        "<results>/logs/{dataset}/evaluations/{fold}/{selector}/{learner}.log",
    params:
        learner=of("learner", DESIGN.learners),
    run:
        jobs.evaluate(input, params.learner, out=output[0], log=log[0])


rule rate_difficulty:
    """Fit one of the six difficulty learners on all features, and score the held-out samples."""
    input:
        dataset=rules.read.output.dataset,
        split=rules.split.output[0],
        preparation=preparation_of,
        settings=stamp("rater", "{rater}"),
    output:
        "<results>/{dataset}/difficulty/{fold}/{rater}.json",
    log:
        "<results>/logs/{dataset}/difficulty/{fold}/{rater}.log",
    params:
        learner=of("rater", DESIGN.raters),
    run:
        jobs.evaluate(input, params.learner, out=output[0], log=log[0])


rule permute:
    """Repeat one dataset's whole study on shuffled labels."""
    input:
        dataset=rules.read.output.dataset,
        settings=stamp("permutations"),
    output:
        "<results>/{dataset}/permutations/{number}.json",
    log:
        "<results>/logs/{dataset}/permutations/{number}.log",
    run:
        in_worker(jobs.permute, input.dataset, DESIGN, int(wildcards.number), out=output[0], log=log[0])
