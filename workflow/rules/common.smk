import re
from functools import cache
from pathlib import Path

from foldsift import jobs
from foldsift.core.files import on_disk
from foldsift.jobs import batches
from foldsift.jobs.config import as_inputs
from foldsift.jobs.gathering import leaves
from foldsift.jobs.stamps import stamps_of
from foldsift.jobs.start import configure, stamps_to_make, this_start, watch
from foldsift.jobs.steps import Steps
from foldsift.jobs.summary import table_files
from foldsift.jobs.workers import in_worker, start_workers
from foldsift.study.tables.catalogue import table_names

CONFIG = configure(config, workflow)
DATASETS, DESIGN = CONFIG["datasets"], CONFIG.design
COHORTS = {name: source["validation"] for name, source in DATASETS.items() if "validation" in source}
STAMPS = stamps_of(CONFIG)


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


def is_prepared(dataset):
    return of("dataset", DATASETS)({"dataset": on_disk(dataset)}).get("prepare", "auto") == "auto"


def preparation_of(wildcards):
    return rules.prepare.output[0] if is_prepared(wildcards.dataset) else []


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


@cache
def records_in(dataset, batch):
    if batch.startswith("permutations"):
        return records_of(dataset, "permutations", numbers=BATCHES[batch])
    folds = BATCHES[batch]
    found = [filled(rules.split.output[0], dataset=dataset, fold=fold) for fold in folds]
    found += [filled(rules.prepare.output[0], dataset=dataset, fold=fold) for fold in folds if is_prepared(dataset)]
    for search in DESIGN.searches:
        found += [filled(rules.chains.output[0], dataset=dataset, fold=fold, search=search) for fold in folds]
    return found + leaves([records_of(dataset, part, folds) for part in ("folds", "difficulty")])


def every_step(wildcards):
    """Snakemake makes a deleted file again only if it is asked for, so the default target asks for those missing."""
    paths = for_each_dataset([*rules.read.output, rules.headline.output[0]])
    paths += for_each_dataset(rules.fetch.output[0], [name for name in DATASETS if "path" not in DATASETS[name]])
    if not is_batched():
        for dataset in DATASETS:
            paths += [path for fold in unbatched_folds(dataset) for path in records_in(dataset, fold)]
            paths += records_of(dataset, "permutations")
    return [path for path in paths if not Path(path).exists()] + [stamp(*key) for key in STAMPS]
