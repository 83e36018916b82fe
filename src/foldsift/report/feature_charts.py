"""Figures of the chosen features."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from foldsift.core.dataset import Dataset
from foldsift.report.canvas import Chart, add_legend, new_axes, styles
from foldsift.report.words import Dossier

MOST_MARKED, MOST_POINTS = 50, 1500


def values_chart(about: Dossier, data: Dataset) -> Chart:
    signature = about.outcome.signature
    features, as_read = signature["features"][:MOST_MARKED], data.X[:, signature["columns"][:MOST_MARKED]]
    values = pd.DataFrame(as_read)
    if is_logged := signature["is_abundance"] and not data.transform.get("log"):
        values = np.arcsinh(values / values[values > 0].quantile(0.05).fillna(1))
    values = (values - values.mean()) / values.std().replace(0, 1)
    rows, height = [row["name"] or row["feature"] for row in features], min(8, 0.42 * len(features) + 0.3)
    figure, axes = new_axes(about.name, "SDs from the mean", "", height, rows, about.classes)
    handles, rng = [], np.random.default_rng(0)
    for code, (colour, marker, _) in zip((0, 1), styles(), strict=False):
        part, places = values[data.y == code], np.arange(len(rows)) + 0.42 * (code - 0.5)
        low, first, median, third, high = part.quantile([0, 0.25, 0.5, 0.75, 1]).to_numpy()
        if as_read.size <= MOST_POINTS:
            jittered = places + rng.uniform(-0.1, 0.1, part.shape)
            axes.plot(part.to_numpy().ravel(), jittered.ravel(), ".", color=colour, markersize=5, alpha=0.4, mew=0)
        else:
            axes.hlines(places, low, high, colour, linewidth=0.5)
        axes.hlines(places, first, third, colour, linewidth=2)
        handles += axes.plot(median, places, marker, color=colour, markeredgecolor="white")
    add_legend(figure, handles, about.classes)
    numbers = pd.DataFrame(as_read, columns=[row["feature"] for row in features])
    numbers.insert(0, "class", [data.classes[code] for code in data.y], allow_duplicates=True)
    numbers.insert(0, "sample", data.samples, allow_duplicates=True)
    caption = (
        f"The first {len(features)} features. " * (signature["size"] > len(features))
        + f"Measured values{', on a log scale' * is_logged}, with each class's median and middle half. "
        + "The features were chosen on these very samples, so the gaps will be smaller in new ones."
    )
    return Chart("values", caption, figure, numbers)


def masses_of(data: Dataset) -> NDArray | None:
    """The m/z values, if the feature IDs are fractional numbers in rising order."""
    masses = pd.to_numeric(pd.Series(data.features), errors="coerce").to_numpy(float)
    is_spectrum = len(masses) >= 50 and (np.diff(masses) > 0).all() and (masses % 1 > 0).mean() >= 0.5
    return masses if is_spectrum else None


def spectrum_chart(data: Dataset, masses: NDArray, signature: list[int]) -> Chart:
    labels, starts = [*data.classes, "Chosen m/z"], np.arange(0, len(masses), -(-len(masses) // MOST_POINTS))
    figure, axes = new_axes(data.name, "m/z", "Mean intensity", legend=labels)
    numbers, handles = pd.DataFrame({"m/z": masses, "chosen": np.isin(np.arange(len(masses)), signature)}), []
    for code, (name, (colour, _, dashes)) in enumerate(zip(data.classes, styles(), strict=False)):
        means = numbers[f"mean_{name}"] = pd.DataFrame(data.X[data.y == code]).mean().to_numpy()
        handles += axes.plot(masses[starts], np.fmax.reduceat(means, starts), dashes, color=colour, linewidth=0.7)
    marked = masses[signature[:MOST_MARKED]]
    handles += axes.plot(
        marked, np.full(len(marked), 0.98), "v", color="black", markersize=4, transform=axes.get_xaxis_transform()
    )
    axes.vlines(marked, 0, 1, "#cccccc", linewidth=0.5, zorder=0, transform=axes.get_xaxis_transform())
    add_legend(figure, handles, labels)
    caption = "The mean spectrum of each class, with the signature's m/z values marked" + (
        f" (the first {MOST_MARKED})." if len(signature) > MOST_MARKED else "."
    )
    return Chart("spectrum", caption, figure, numbers)
