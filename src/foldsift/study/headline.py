"""Which method is best on one dataset, and which gives its signature."""

from dataclasses import astuple, replace

import numpy as np

from foldsift.core.dataset import Dataset
from foldsift.core.seeds import derive_seed
from foldsift.study.design import Design, Pair
from foldsift.study.nested import folds_of
from foldsift.study.procedure import Record, Selection
from foldsift.study.scores import FoldRecords, HeldOut
from foldsift.study.stats.bootstrap import Bootstrap

ABOUT_AS_GOOD = 0.01  # in AUC


def headline(data: Dataset, design: Design, folds: FoldRecords) -> Record:
    """Each AUC, and each comparison, is corrected for the picking that led to it."""
    pairs, candidates, within = design.pairs, _candidates(design, folds), ABOUT_AS_GOOD * bool(design.signature_panels)
    capped = {pair: _capped(data, design, folds, pair) for pair in candidates}
    methods = [folds.held_out[pair] for pair in pairs]
    methods += [method for pair, method in capped.items() if method is not folds.held_out[pair]]
    places = [next(i for i, other in enumerate(methods) if other is method) for method in capped.values()]
    bootstrap = Bootstrap(
        data.y, data.groups, [method.scores for method in methods], derive_seed(design.seed, "bootstrap"), data.batches
    )

    def pick(among: list[int], names: list[Pair], within: float = 0) -> Record:
        aucs = np.array([methods[i].auc for i in among])
        chosen = int((aucs >= aucs.max() - within).argmax())
        figures = {
            "uncorrected_auc": aucs[chosen],
            "features": methods[among[chosen]].sizes.mean(),
            "candidates": len(among),
        }
        return {
            "selector": names[chosen][0],
            "learner": names[chosen][1],
            **bootstrap.best_of(among, within).columns(),
            **figures,
        }

    def beside(selectors: list[str]) -> Record | None:
        rivals = [pair for pair in pairs if pair[0] in selectors]
        if not rivals or signature["selector"] in selectors:
            return None
        among = [*map(pairs.index, rivals)]
        return pick(among, rivals) | bootstrap.gain(places, among, within).columns("gain")

    signature = pick(places, candidates, within)
    sizes = [
        {
            "size": design.panels[selector],
            **bootstrap.best_of([pairs.index((selector, design.panel_learner))]).columns(),
        }
        for selector in design.panels
    ]
    return {
        "best": pick(list(range(len(pairs))), pairs),
        "signature": signature,
        "sizes": sizes,
        "all_features": beside([name for name in design.selectors if name not in design.selecting]),
        "t_test": beside(design.selectors_that_are("filter")),
        "scores": capped[signature["selector"], signature["learner"]].scores.tolist(),
    }


def _candidates(design: Design, folds: FoldRecords) -> list[Pair]:
    """The panels from the smallest up; or else the methods that keep within the cap on average, or come nearest."""
    if design.signature_panels:
        return [(selector, design.panel_learner) for selector in design.signature_panels]
    sizes = {pair: folds.held_out[pair].sizes.mean() for pair in design.signature_candidates}
    sizes = {pair: size for pair, size in sizes.items() if size > 0} or sizes
    return [pair for pair, size in sizes.items() if size <= max(design.max_features, min(sizes.values()))]


def _capped(data: Dataset, design: Design, folds: FoldRecords, pair: Pair) -> HeldOut:
    """A fold that chose too many features is fitted again on those that fit, as the final model will be."""
    method = folds.held_out[pair]
    if method.sizes.max() <= design.max_features:
        return method
    method = HeldOut(*astuple(method))  # a copy of the arrays
    for i, (make, selection) in enumerate(zip(folds_of(data, design), folds.selections[pair[0]], strict=True)):
        if method.sizes.flat[i] > design.max_features:
            fold = make()
            kept = fold.training.capped(Selection.from_record(selection), design.max_features)
            method.enter(i, fold.evaluate(design.learners[pair[1]], replace(kept, trace={}).to_record(data.features)))
    return method
