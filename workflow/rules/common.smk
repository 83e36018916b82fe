import re
from pathlib import Path
from types import SimpleNamespace

from foldsift import jobs
from foldsift.core.files import on_disk
from foldsift.jobs import batches
from foldsift.jobs.config import as_inputs
from foldsift.jobs.gathering import leaves
from foldsift.jobs.stamps import stamps_of
from foldsift.jobs.start import configure, stamps_to_make, this_start, watch
from foldsift.jobs.summary import table_files
from foldsift.study.tables.catalogue import table_names

CONFIG = configure(config, workflow)
DATASETS, DESIGN = CONFIG["datasets"], CONFIG.design
STAMPS = stamps_of(CONFIG)
BATCHES = batches.batches_of(DESIGN, CONFIG["batch"])


def one_of(names):
    return "|".join(re.escape(on_disk(name)) for name in names) or "(?!)"


def of(wildcard, values):
    """Look a wildcard up in `values`. Unlike `lookup`, this takes no part of a name for a pattern."""
    by_path = {on_disk(name): value for name, value in values.items()}
    return lambda wildcards: by_path[wildcards[wildcard]]


def stamp(kind, name="study"):
    """The file that stands for some settings and their code. `name` may be a wildcard, as in "{learner}"."""
    paths = {key[1]: f"<results>/{found.path}" for key, found in STAMPS.items() if key[0] == kind}
    return of(name.strip("{}"), paths) if name.startswith("{") else paths[name]


def filled(pattern, **names):
    """A rule's output for these names. `local` keeps a module's prefix from being added twice."""
    return local(str(pattern).format(**{key: on_disk(name) for key, name in names.items()}))


def for_each_dataset(patterns, datasets=DATASETS, **names):
    patterns = [patterns] if isinstance(patterns, str) else patterns
    return [filled(pattern, dataset=dataset, **names) for dataset in datasets for pattern in patterns]


def data_files(sources):
    return [local(path) for source in sources for path in as_inputs(source, CONFIG)]


def download_of(wildcards):
    return [] if "path" in of("dataset", DATASETS)(wildcards) else rules.fetch.output[0]


def search_of(wildcards):
    search = of("selector", dict.fromkeys(DESIGN.selectors) | DESIGN.search_of)(wildcards)
    return (
        filled(rules.chains.output[0], dataset=wildcards.dataset, fold=wildcards.fold, search=search) if search else []
    )


def records_of(dataset, part, folds=DESIGN.folds, numbers=range(1, DESIGN.permutations + 1)):
    """The paths of one part of a dataset's records, nested as `gather` stores them."""

    def by_fold(pattern, **names):
        return [filled(pattern, dataset=dataset, fold=fold, **names) for fold in folds]

    if part == "permutations":
        pattern = rules.permute.output[0]
        return [filled(pattern, dataset=dataset, number=number) for number in numbers]
    if part == "difficulty":
        return {rater: by_fold(rules.rate_difficulty.output[0], rater=rater) for rater in DESIGN.raters}
    return {
        "selections": {name: by_fold(rules.select.output[0], selector=name) for name in DESIGN.selectors},
        "evaluations": {
            name: {
                learner: by_fold(rules.evaluate.output[0], selector=name, learner=learner)
                for learner in DESIGN.learners
            }
            for name in DESIGN.selectors
        },
    }


def is_batched():
    return "batch" in workflow.resource_settings.overwrite_threads or bool(
        workflow.executor_plugin and workflow.non_local_exec
    )


def records_to_gather(wildcards):
    return [] if is_batched() else leaves(records_of(wildcards.dataset, wildcards.part))


def batches_to_gather(wildcards):
    kind = "permutations" if wildcards.part == "permutations" else "folds"
    names = [name for name in BATCHES if name.startswith(kind) and is_batched()]
    return [filled(rules.batch.output[0], dataset=wildcards.dataset, batch=name) for name in names]


def records_in_batch(wildcards):
    dataset, members = wildcards.dataset, BATCHES[wildcards.batch]
    if wildcards.batch.startswith("permutations"):
        return records_of(dataset, "permutations", numbers=members)
    found = [filled(rules.split.output[0], dataset=dataset, fold=fold) for fold in members]
    found += [
        filled(rules.chains.output[0], dataset=dataset, fold=fold, search=name)
        for fold in members
        for name in DESIGN.searches
    ]
    return found + leaves([records_of(dataset, part, members) for part in ("folds", "difficulty")])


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
    return {str(RESULTS / "logs" / Path(path).relative_to(RESULTS).with_suffix(".log")): str(path) for path in records}


def every_step(wildcards):
    """Snakemake makes a deleted file again only if it is asked for, so the default target asks for those missing."""
    paths = for_each_dataset([*rules.read.output, rules.headline.output[0]])
    paths += for_each_dataset(rules.fetch.output[0], [name for name in DATASETS if "path" not in DATASETS[name]])
    if not is_batched():
        begun = [
            name
            for name in DATASETS
            if (RESULTS / on_disk(name) / "splits").exists() or (RESULTS / on_disk(name) / "headline.json").exists()
        ]
        paths += [
            path
            for name in begun
            for batch in BATCHES
            for path in records_in_batch(SimpleNamespace(dataset=name, batch=batch))
        ]
    return [path for path in paths if not Path(path).exists()] + [stamp(*key) for key in STAMPS]
