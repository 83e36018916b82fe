"""Pick one dataset's best method, and the one for its signature, each with a corrected AUC."""

from typing import Any

from foldsift.jobs.inputs import load_dataset
from foldsift.metrics import mean_auc
from foldsift.records import Store
from foldsift.seeds import derive_seed
from foldsift.stats.bootstrap import Bootstrap
from foldsift.summary.study import Study


def run(store: Store, dataset: str, grid: dict[str, Any], wanted: dict[str, Any], seed: int) -> dict[str, Any]:
    """`wanted` lists the `selectors` and `learners` that may give the signature, and its `max_features`."""
    data, held_out = load_dataset(store, dataset), Study(store, **grid).held_out
    pairs, methods = [key[1:] for key in held_out], list(held_out.values())
    aucs, sizes = [mean_auc(data.y, method.scores) for method in methods], [method.sizes.mean() for method in methods]
    bootstrap = Bootstrap(
        data.y, data.groups, [method.scores for method in methods], derive_seed(seed, dataset, "bootstrap")
    )

    def best_of(candidates: list[int]) -> dict[str, Any]:
        best, (auc, low, high) = max(candidates, key=aucs.__getitem__), bootstrap.best_of(candidates)
        return {
            "selector": pairs[best][0],
            "learner": pairs[best][1],
            "auc": auc,
            "auc_low": low,
            "auc_high": high,
            "uncorrected_auc": aucs[best],
            "features": sizes[best],
            "candidates": len(candidates),
        }

    allowed = [i for i, (s, learner) in enumerate(pairs) if s in wanted["selectors"] and learner in wanted["learners"]]
    allowed = [i for i in allowed if sizes[i] > 0] or allowed
    limit = max(wanted["max_features"], min(sizes[i] for i in allowed))
    best, small = best_of(list(range(len(pairs)))), best_of([i for i in allowed if sizes[i] <= limit])
    return {
        "best": best,
        "signature": best if all(best[key] == small[key] for key in ("selector", "learner")) else small,
    }
