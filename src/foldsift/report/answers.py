"""What the first screen says about a dataset, in plain words."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from foldsift.core.metrics import mean_auc
from foldsift.report.closing import LEVEL, has_signal, interval
from foldsift.study.results import Results
from foldsift.study.stats.paired import corrected_t_test

Pair = tuple[str, str]
MOST_NAMED = 10


@dataclass
class Answers:
    """`pairs` are the methods that the answers name."""

    has_signal: bool
    verdict: str
    by_question: dict[str, str]
    pairs: list[Pair]


def _best_pair(results: Results, dataset: str, selectors: list[str]) -> Pair | None:
    aucs = {
        pair: method.auc for pair, method in results.outcomes[dataset].folds.held_out.items() if pair[0] in selectors
    }
    return max(aucs, key=aucs.__getitem__, default=None)


def _evidence(headline: dict[str, Any], n_permutations: int, signal: bool) -> str:
    if 1 / (n_permutations + 1) <= LEVEL:
        outcome = "rarely did" if signal else "too often did"
        return f"Shuffled labels {outcome} as well (p = {headline['p_value']:.3g}, {n_permutations} shuffles)."
    by_interval = (
        "The whole interval lies above chance (0.5)." if signal else "The interval reaches down to chance (0.5)."
    )
    if n_permutations:
        return f"{by_interval} {n_permutations} shuffles are too few for a test (p = {headline['p_value']:.3g})."
    return by_interval + ("" if signal else " A permutation test can detect weaker signal; none was run.")


def _standing(results: Results, dataset: str, pair: Pair, baseline: Pair) -> tuple[int, str]:
    """1 if clearly ahead, -1 if not ahead, and else 0; and the same in words."""
    ours, theirs = results.outcomes[dataset].folds.held_out[pair], results.outcomes[dataset].folds.held_out[baseline]
    gain = mean_auc(ours.y, ours.scores) - mean_auc(theirs.y, theirs.scores)
    if abs(gain) < 0.005:
        return -1, "level with {}"
    differences = ours.fold_aucs() - theirs.fold_aucs()
    is_clear = corrected_t_test(differences) <= LEVEL and gain * differences.mean() > 0
    words = (
        f"{abs(gain):.2f} {'ahead of' if gain > 0 else 'behind'} {{}} ({'beyond' if is_clear else 'within'} the noise)"
    )
    return int(is_clear) if gain > 0 else -1, words


def _against_baselines(results: Results, dataset: str, t_tests: list[str]) -> tuple[str, list[Pair]]:
    rival = _best_pair(results, dataset, [name for name in results.design.selecting if name not in t_tests])
    groups = {
        "using all features": [name for name in [*results.design.selectors] if name not in results.design.selecting],
        "a t-test": t_tests,
    }
    baselines = {title: pair for title, names in groups.items() if (pair := _best_pair(results, dataset, names))}
    if not rival or not baselines:
        return "Not tested. That takes the selector “all” or “ttest” beside the others.", []
    standings = {title: _standing(results, dataset, rival, pair) for title, pair in baselines.items()}
    verdict = {1: "Yes", 0: "Not clearly", -1: "No"}[min(sign for sign, _ in standings.values())]
    detail = " and ".join(words.format(title) for title, (_, words) in standings.items())
    return f"{verdict}. In AUC, {rival[0]} + {rival[1]} was {detail}.", [rival, *baselines.values()]


def _features(results: Results, dataset: str, row: dict[str, Any], headline: dict[str, Any], signal: bool) -> str:
    signature, method = results.outcomes[dataset].signature, f"{row['selector']} + {row['learner']}"
    if row["selector"] not in results.design.selecting:
        return "All of them: no selection was made."
    if not signature["size"]:
        return f"None: on all samples, {row['selector']} selected nothing."
    if not signal:
        return f"None worth reporting. {row['selector']} chose {signature['size']:,}, as it would on noise."
    names = ", ".join(feature["feature"] for feature in signature["features"][:MOST_NAMED])
    text = names + (f" and {signature['size'] - MOST_NAMED:,} more." if signature["size"] > MOST_NAMED else ".")
    if (row["selector"], row["learner"]) == (headline["selector"], headline["learner"]):
        return text
    won = "No selection won. " if headline["selector"] not in results.design.selecting else ""
    return f"{won}The signature comes from {method}, which costs {row['cost']:.2f} in AUC: {text}"


def _stability(row: dict[str, Any] | None) -> str:
    if row is None or np.isnan(row["nogueira"]):
        return "Does not apply."
    index = row["nogueira"]
    words = (
        "Stable: the folds mostly chose the same features"
        if index >= 0.75
        else "Partly stable: some features recur, others are interchangeable"
        if index >= 0.4
        else "Unstable: other samples would give a largely different list"
    )
    return f"{words} (index {index:.2f}; 1 is identical, 0 is random)."


def answers_for(results: Results, dataset: str, rows: dict[str, list[dict[str, Any]]], t_tests: list[str]) -> Answers:
    """`rows` are this dataset's rows of each table."""
    headline, small = rows["headline"][0], rows["signatures"][0]
    signal, n_methods = (
        has_signal(headline, results.design.permutations),
        len([*results.design.selectors]) * len([*results.design.learners]),
    )
    comparison, compared = _against_baselines(results, dataset, t_tests)
    corrected = f", corrected for picking the best of {n_methods}" if n_methods > 1 else ""
    best = f"{headline['selector']} + {headline['learner']}"
    by_question = {
        "Is there signal?": ("Yes. " if signal else "None was found. ")
        + _evidence(headline, results.design.permutations, signal),
        "How good is the best method?": f"AUC {interval(headline)} for {best}{corrected}.",
        "Did selection beat the simple baselines?": comparison,
        "Which features?": _features(results, dataset, small, headline, signal),
        "How stable are they?": _stability(
            next((row for row in rows["stability"] if row["selector"] == small["selector"]), None)
        ),
    }
    pairs = [(row["selector"], row["learner"]) for row in (headline, small)] + compared
    return Answers(
        signal, "There is signal" if signal else "No evidence of signal", by_question, list(dict.fromkeys(pairs))
    )
