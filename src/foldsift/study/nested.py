"""The loop over a study's folds, in memory. The workflow runs the same steps, one a job."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from foldsift.core.dataset import Dataset
from foldsift.core.seeds import derive_seed
from foldsift.study.design import Design
from foldsift.study.procedure import Fold, Record, split
from foldsift.study.scores import FoldRecords
from foldsift.study.stats.permutation import shuffled_labels

Mapper = Callable[..., Iterator[Any]]  # `map`, or a pool's


def folds_of(data: Dataset, design: Design) -> Iterator[Callable[[], Fold]]:
    """Each is made when it is needed, since a fold keeps a copy of the matrix."""
    for repeat, number in design.folds.values():
        record = split(data, design.seed, repeat, number, design.n_folds)
        yield lambda record=record: Fold(data, record)  # type: ignore[misc]


def run_folds(data: Dataset, design: Design, each: Mapper = map) -> FoldRecords:
    def run(make: Callable[[], Fold]) -> tuple[dict[str, Record], dict[tuple[str, str], Record]]:
        fold = make()
        searches = {name: fold.search(spec) for name, spec in design.searches.items()}
        selections = {
            name: fold.select(spec, searches.get(design.search_of.get(name, "")))
            for name, spec in design.selectors.items()
        }
        return selections, {pair: fold.evaluate(design.learners[pair[1]], selections[pair[0]]) for pair in design.pairs}

    selections, evaluations = zip(*each(run, folds_of(data, design)), strict=True)
    return FoldRecords(
        {selector: [fold[selector] for fold in selections] for selector in design.selectors},
        {
            selector: {learner: [fold[selector, learner] for fold in evaluations] for learner in design.learners}
            for selector in design.selectors
        },
    )


def rate_difficulty(data: Dataset, design: Design, each: Mapper = map) -> dict[str, list[Record]]:
    def run(make: Callable[[], Fold]) -> list[Record]:
        return [*map(make().evaluate, design.raters.values())]

    by_learner = zip(*each(run, folds_of(data, design)), strict=True)
    return dict(zip(design.raters, map(list, by_learner), strict=True))


def permute(data: Dataset, design: Design, number: int) -> Record:
    """The whole study, with its choice of the best method, on one shuffle of the labels."""
    y = shuffled_labels(data.y, data.groups, derive_seed(design.seed, "permutation", number), data.batches)
    aucs = {pair: method.auc for pair, method in run_folds(replace(data, y=y), design).held_out.items()}
    selector, learner = max(aucs, key=aucs.__getitem__)
    return {"selector": selector, "learner": learner, "best_auc": aucs[selector, learner]}
