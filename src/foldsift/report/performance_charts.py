"""Figures of how well the methods do."""

import numpy as np
import pandas as pd
from sklearn.metrics import roc_curve

from foldsift.report.canvas import COLOURS, GREY, Chart, add_legend, new_axes, short, styles
from foldsift.study.results import Results


def overall_heat_map(overall: pd.DataFrame) -> Chart:
    learners, selectors = overall.iloc[:, 1].tolist(), list(overall.columns[2:])
    aucs = overall.iloc[:, 2:].to_numpy(float).T
    figure, axes = new_axes("Learner outside", "Selector", 0.36 * len(selectors) + 0.3, selectors)
    axes.pcolormesh(np.arange(len(learners)), np.arange(len(selectors)), aucs, cmap="Blues", shading="nearest")
    axes.set_xticks(range(len(learners)), [short(name)[: 44 // len(learners)] for name in learners])
    for (row, column), value in np.ndenumerate(aucs):
        is_dark = value > aucs.min() + 0.6 * np.ptp(aucs)
        axes.text(column, row, f"{value:.3f}", ha="center", va="center", color="white" if is_dark else "black")
    caption = "Mean held-out AUC, as in Table 2. Darker is higher; the shades span only the values shown."
    return Chart("overall", "Selector against learner", caption, figure, overall)


def methods_chart(results: Results, dataset: str) -> Chart:
    runs = results.tables["auc"][results.tables["auc"]["dataset"] == dataset]
    numbers = runs.groupby(["selector", "learner"], sort=False)["auc"].agg(["mean", "min", "max"]).reset_index()
    height = max(1.2, len([*results.design.selectors]) * (0.15 + 0.075 * len([*results.design.learners])))
    figure, axes = new_axes("Held-out AUC", "Selector", height, [*results.design.selectors], [*results.design.learners])
    handles = []
    for i, (learner, (colour, marker, _)) in enumerate(zip([*results.design.learners], styles(), strict=False)):
        part = numbers[numbers["learner"] == learner]
        places = np.arange(len(part)) + 0.7 * ((i + 0.5) / len([*results.design.learners]) - 0.5)
        axes.hlines(places, part["min"], part["max"], colour, linewidth=1)
        handles += axes.plot(part["mean"], places, marker, color=colour, markersize=4.5)
    axes.axvline(0.5, color=GREY, linestyle=":", linewidth=1)
    axes.hlines(np.arange(1, len([*results.design.selectors])) - 0.5, 0, 1, "#dddddd", linewidth=0.6)
    axes.set_xlim(min(0.45, numbers["min"].min() - 0.03), 1.01)
    add_legend(figure, handles, [*results.design.learners])
    caption = (
        "The mean over runs for each learner, with the lowest and highest run. The dotted line is chance. "
        "The best of many looks better than it is; the corrected figure is at the top of this page."
    )
    return Chart("methods", "Every method", caption, figure, numbers)


def roc_chart(results: Results, dataset: str, pairs: list[tuple[str, str]]) -> Chart:
    labels, rates = [" + ".join(pair) for pair in pairs], np.linspace(0, 1, 201)
    figure, axes = new_axes("1 - specificity", "Sensitivity", 2.8, legend=labels)
    numbers, handles = pd.DataFrame({"false_positive_rate": rates}), []
    for pair, label, (colour, _, dashes) in zip(pairs, labels, styles(), strict=False):
        method = results.outcomes[dataset].folds.held_out[pair]
        numbers[label] = np.mean(
            [np.interp(rates, *roc_curve(method.y, scores)[:2]) for scores in method.scores], axis=0
        )
        handles += axes.plot(np.r_[0, rates], np.r_[0, numbers[label]], dashes, color=colour)
    axes.plot([0, 1], [0, 1], ":", color=GREY, linewidth=1)
    add_legend(figure, handles, labels)
    caption = (
        "Held-out scores of the methods named at the top of this page, averaged over runs. The diagonal is chance."
    )
    return Chart("roc", "ROC curves", caption, figure, numbers)


def search_charts(results: Results, dataset: str) -> list[Chart]:
    """The wrappers' inner merit: beside the honest AUC, and step by step."""
    paths = {
        name: [[0.5, *record["merits"]] for record in results.outcomes[dataset].folds.selections[name]]
        for name in results.design.selectors_that_are("wrapper")
    }
    steps = range(max(len(path) for found in paths.values() for path in found))
    by_step = pd.DataFrame(
        {
            name: [np.mean([path[min(step, len(path) - 1)] for path in found]) for step in steps]
            for name, found in paths.items()
        }
    )
    nested = (
        results.tables["auc"][results.tables["auc"]["dataset"] == dataset]
        .groupby("selector")["auc"]
        .mean()[results.design.selectors_that_are("wrapper")]
        .to_numpy()
    )
    inner, places, labels = by_step.iloc[-1].to_numpy(), range(len(paths)), ["Held-out AUC", "Inner merit"]

    figure, axes = new_axes(
        "AUC", "Wrapper", 0.45 * len(paths) + 0.4, results.design.selectors_that_are("wrapper"), labels
    )
    axes.hlines(places, nested, inner, "#bbbbbb")
    handles = axes.plot(nested, places, "o", color=COLOURS[0]) + axes.plot(inner, places, "X", color=COLOURS[1])
    axes.axvline(0.5, color=GREY, linestyle=":", linewidth=1)
    axes.set_xlim(min(0.45, nested.min() - 0.03), 1.02)
    add_legend(figure, handles, labels)
    caption = (
        "The inner merit is the score that the search maximised, and is near 1 even on noise. It is not performance. "
        "The held-out AUC, here the mean over the learners, is."
    )
    numbers = pd.DataFrame(
        {"selector": results.design.selectors_that_are("wrapper"), "held_out_auc": nested, "inner_merit": inner}
    )
    optimism = Chart("optimism", "How much the search flatters itself", caption, figure, numbers)

    figure, axes = new_axes(
        "Features chosen", "Inner merit (not performance)", legend=results.design.selectors_that_are("wrapper")
    )
    lines = [
        axes.plot(steps, by_step[name], dashes, color=colour)[0]
        for name, (colour, _, dashes) in zip(paths, styles(), strict=False)
    ]
    axes.locator_params(axis="x", integer=True, nbins=6)
    add_legend(figure, lines, results.design.selectors_that_are("wrapper"))
    caption = "The mean over the folds. A search that has stopped keeps its last value."
    numbers = by_step.reset_index(names="step", allow_duplicates=True)
    return [optimism, Chart("search", "The search, step by step", caption, figure, numbers)]


def null_chart(null: list[float], observed: float) -> Chart:
    labels = ["Shuffled labels", "Real labels"]
    figure, axes = new_axes("AUC of the best method, uncorrected", "Shuffles", 2.0, legend=labels)
    bars = axes.stairs(*np.histogram(null, min(20, len(null))), fill=True, color=COLOURS[5])
    axes.locator_params(axis="y", integer=True, nbins=5)
    add_legend(figure, [bars, axes.axvline(observed, color=COLOURS[1], linewidth=2)], labels)
    caption = (
        f"The whole study, with its choice of the best method, was repeated on {len(null)} shuffles of the labels. "
        "The p-value is the share that did at least as well as the real labels, counting those too."
    )
    numbers = pd.DataFrame({"labels": ["real", *["shuffled"] * len(null)], "best_auc": [observed, *null]})
    return Chart("permutations", "Against shuffled labels", caption, figure, numbers)
