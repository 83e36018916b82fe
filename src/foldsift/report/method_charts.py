"""Figures that compare the methods."""

import numpy as np
import pandas as pd

from foldsift.report.canvas import COLOURS, GREY, Chart, add_legend, new_axes, short, styles
from foldsift.report.words import Dossier


def overall_heat_map(overall: pd.DataFrame) -> Chart:
    learners, selectors = overall.iloc[:, 1].tolist(), list(overall.columns[2:])
    aucs = overall.iloc[:, 2:].to_numpy(float).T
    figure, axes = new_axes("All datasets", "Learner outside", "Selector", 0.3 * len(selectors) + 0.3, selectors)
    axes.pcolormesh(np.arange(len(learners)), np.arange(len(selectors)), aucs, cmap="Blues", shading="nearest")
    axes.set_xticks(range(len(learners)), [short(name, max(3, 44 // len(learners))) for name in learners])
    for (row, column), value in np.ndenumerate(aucs):
        is_dark = value > aucs.min() + 0.6 * np.ptp(aucs)
        axes.text(column, row, f"{value:.3f}", ha="center", va="center", color="white" if is_dark else "black")
    caption = "Mean held-out AUC, as in Table 2. Darker is higher; the shades span only the values shown."
    return Chart("overall", caption, figure, overall)


def methods_chart(about: Dossier) -> Chart:
    selectors, learners = list(about.results.design.selectors), list(about.results.design.learners)
    runs = about.table("auc").groupby(["selector", "learner"], sort=False)["auc"]
    numbers = runs.agg(["mean", "min", "max"]).reset_index()
    height = np.clip(len(selectors) * (0.12 + 0.06 * len(learners)), 1.2, max(7.5, 0.16 * len(selectors)))
    figure, axes = new_axes(about.name, "Held-out AUC", "", height, selectors, learners)
    handles = []
    for i, (learner, (colour, marker, _)) in enumerate(zip(learners, styles(), strict=False)):
        part = numbers[numbers["learner"] == learner]
        places = np.arange(len(part)) + 0.7 * ((i + 0.5) / len(learners) - 0.5)
        axes.hlines(places, part["min"], part["max"], colour, linewidth=1)
        handles += axes.plot(part["mean"], places, marker, color=colour, markersize=4.5)
    axes.axvline(0.5, color=GREY, linestyle=":", linewidth=1)
    axes.hlines(np.arange(1, len(selectors)) - 0.5, 0, 1, "#dddddd", linewidth=0.6)
    axes.set_xlim(min(0.45, numbers["min"].min() - 0.03), 1.01)
    add_legend(figure, handles, learners)
    caption = (
        "Each selector with each learner: the mean over runs, with the lowest and highest run. The dotted line is "
        "chance. These AUCs are not corrected, so the highest flatters its method."
    )
    return Chart("methods", caption, figure, numbers)


def optimism_chart(about: Dossier) -> Chart:
    wrappers, labels = about.results.design.selectors_that_are("wrapper"), ["Held-out AUC", "Inner merit"]
    selections = about.outcome.folds.selections
    inner = [np.mean([[0.5, *record["merits"]][-1] for record in selections[name]]) for name in wrappers]
    nested, places = about.table("auc").groupby("selector")["auc"].mean()[wrappers].to_numpy(), range(len(wrappers))
    figure, axes = new_axes(about.name, "AUC", "", 0.45 * len(wrappers) + 0.4, wrappers, labels)
    axes.hlines(places, nested, inner, "#bbbbbb")
    handles = axes.plot(nested, places, "o", color=COLOURS[0]) + axes.plot(inner, places, "X", color=COLOURS[1])
    axes.axvline(0.5, color=GREY, linestyle=":", linewidth=1)
    axes.set_xlim(min(0.45, nested.min() - 0.03), 1.02)
    add_legend(figure, handles, labels)
    caption = (
        "The inner merit is the score that the search maximised, and is near 1 even on noise. It is not performance. "
        "The held-out AUC, here the mean over the learners, is."
    )
    return Chart(
        "optimism", caption, figure, pd.DataFrame({"selector": wrappers, "held_out_auc": nested, "inner_merit": inner})
    )


def null_chart(about: Dossier) -> Chart:
    null, observed = about.outcome.null, about.outcome.headline["best"]["uncorrected_auc"]
    labels = ["Shuffled labels", "Real labels"]
    figure, axes = new_axes(about.name, "AUC of the best method, uncorrected", "Shuffles", 2.0, legend=labels)
    bars = axes.stairs(*np.histogram(null, min(20, len(null))), fill=True, color=COLOURS[5])
    axes.locator_params(axis="y", integer=True)
    add_legend(figure, [bars, axes.axvline(observed, color=COLOURS[1], linewidth=2)], labels)
    caption = (
        f"The whole study, with its choice of the best method, was repeated on {len(null)} shuffles of the labels. "
        "The p-value is the share that did at least as well as the real labels, counting those too."
    )
    numbers = pd.DataFrame({"labels": ["real", *["shuffled"] * len(null)], "best_auc": [observed, *null]})
    return Chart("permutations", caption, figure, numbers)
