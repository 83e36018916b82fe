"""Figures of how well the signature does."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.metrics import roc_curve

from foldsift.core.metrics import strata_of
from foldsift.report.canvas import COLOURS, GREY, Chart, add_legend, new_axes, styles
from foldsift.report.words import Dossier

N_BINS, HELD_OUT = 5, "Held-out samples"


def sizes_chart(about: Dossier) -> Chart:
    sizes, rival = about.table("sizes"), about.rows("comparisons", "rival").get("all features")
    labels = ["Panel", "The signature", *["All features"] * bool(rival)]
    figure, axes = new_axes(about.name, "Features in the panel", "Held-out AUC", legend=labels)
    axes.fill_between(sizes["size"], sizes["auc_low"], sizes["auc_high"], color=COLOURS[0], alpha=0.15, linewidth=0)
    handles = axes.plot(sizes["size"], sizes["auc"], "o-", color=COLOURS[0], markersize=4)
    handles += axes.plot(max(1, about.row["features"]), about.row["auc"], "D", color=COLOURS[1])
    handles += [axes.axhline(rival["auc"], color="black", linestyle="--", linewidth=1)] if rival else []
    axes.axhline(0.5, color=GREY, linestyle=":", linewidth=1)
    axes.set_xscale("log")
    axes.set_xticks(sizes["size"], [*map(str, sizes["size"])])
    axes.minorticks_off()
    add_legend(figure, handles, labels)
    caption = "The band is the 95% interval and the dotted line is chance."
    if len(about.results.design.signature_panels) > 1:
        caption += " The signature's AUC is corrected for picking its size, so it may lie off the curve."
    return Chart("sizes", caption, figure, sizes)


def _cohorts(about: Dossier, held_out: list) -> dict[str, tuple[NDArray, NDArray]]:
    """Each cohort's classes and values[run, sample]."""
    y = np.array(about.outcome.signature["samples"]["class"]) == about.classes[1]
    cohorts = {HELD_OUT: (y.astype(int), np.array(held_out))}
    if about.outcome.validation:
        samples = about.outcome.validation["samples"]
        cohorts["Validation cohort"] = np.array(samples["is_positive"]), np.array([samples["probability"]])
    return cohorts


def _mean_curve(y: NDArray, runs: NDArray, rates: NDArray, batches: NDArray | None) -> NDArray:
    """Batches are weighted by their pairs, so the area is the AUC within batches."""
    strata = [np.concatenate(pair) for pair in strata_of(y, batches)]
    curves = [[np.interp(rates, *roc_curve(y[rows], scores[rows])[:2]) for scores in runs] for rows in strata]
    return np.average(np.mean(curves, axis=1), axis=0, weights=[y[rows].sum() * (1 - y[rows]).sum() for rows in strata])


def roc_chart(about: Dossier, batches: NDArray | None) -> Chart:
    cohorts, rates = _cohorts(about, about.outcome.headline["scores"]), np.linspace(0, 1, 201)
    figure, axes = new_axes(about.name, "1 - specificity", "Sensitivity", legend=list(cohorts))
    numbers, handles = pd.DataFrame({"false_positive_rate": rates}), []
    for (label, (y, runs)), (colour, _, dashes) in zip(cohorts.items(), styles(), strict=False):
        numbers[label] = _mean_curve(y, runs, rates, batches if label == HELD_OUT else None)
        handles += axes.plot(np.r_[0, rates], np.r_[0, numbers[label]], dashes, color=colour)
    axes.plot([0, 1], [0, 1], ":", color=GREY, linewidth=1)
    add_legend(figure, handles, list(cohorts))
    caption = "The signature's ROC curve, averaged over runs. The diagonal is chance."
    caption += " Like the AUC, it compares within batches; one cut-off for all does less well." * (batches is not None)
    caption += " The held-out curve is without the covariates." * bool(about.outcome.facts["covariates"])
    return Chart("roc", caption, figure, numbers)


def calibration_chart(about: Dossier) -> Chart:
    cohorts, rows, handles = _cohorts(about, [about.outcome.signature["samples"]["probability"]]), [], []
    figure, axes = new_axes(about.name, "Predicted probability", "Share that was positive", legend=list(cohorts))
    for (label, (y, (probability,))), (colour, marker, dashes) in zip(cohorts.items(), styles(), strict=False):
        bins = np.array_split(np.argsort(probability, kind="stable"), min(N_BINS, len(y)))
        points = [(probability[members].mean(), y[members].mean()) for members in bins]
        rows += [(label, len(members), *point) for members, point in zip(bins, points, strict=True)]
        handles += axes.plot(*zip(*points, strict=True), marker + dashes, color=colour)
    axes.plot([0, 1], [0, 1], ":", color=GREY, linewidth=1)
    add_legend(figure, handles, list(cohorts))
    caption = (
        "Calibration, by fifths of the samples. On the diagonal, a probability means what it says. "
        "It was fitted to the held-out scores, so only new samples test it."
    )
    return Chart(
        "calibration", caption, figure, pd.DataFrame(rows, columns=["cohort", "samples", "predicted", "observed"])
    )
