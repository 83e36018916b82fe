"""Figures of the chosen features."""

from collections import Counter

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from foldsift.core.dataset import Dataset
from foldsift.core.scaling import standardised
from foldsift.methods.preparation import imputed
from foldsift.report.canvas import COLOURS, GREY, Chart, add_legend, new_axes, short, styles

MOST_SHOWN, MOST_MARKED, MOST_POINTS = 15, 50, 1500


def frequency_chart(data: Dataset, selector: str, in_folds: list[set[int]], signature: list[int]) -> Chart:
    counts = Counter(column for fold in in_folds for column in sorted(fold)).most_common()
    numbers = pd.DataFrame(
        [(data.features[column], count / len(in_folds), column in signature) for column, count in counts],
        columns=["feature", "chosen_in_folds", "in_signature"],
    )
    top, labels = numbers[:MOST_SHOWN], ["In the signature", "Not in it"]
    figure, axes = new_axes("Folds that chose it (%)", "Feature", 0.19 * len(top) + 0.4, [*top["feature"]], labels)
    handles = []
    for wanted, colour, face in ((True, COLOURS[0], COLOURS[0]), (False, GREY, "white")):
        part = top[top["in_signature"] == wanted]
        axes.hlines(part.index, 0, 100 * part["chosen_in_folds"], colour)
        handles += axes.plot(100 * part["chosen_in_folds"], part.index, "o", color=colour, markerfacecolor=face)
    axes.set_xlim(0, 104)
    add_legend(figure, handles, labels)
    caption = f"What {selector} chose most often in the {len(in_folds)} folds, of {len(numbers):,} features in all."
    return Chart("frequency", "How often each feature was chosen", caption, figure, numbers)


def signature_heat_map(data: Dataset, signature: list[int]) -> Chart:
    columns, order = signature[:MOST_SHOWN], np.argsort(data.y, kind="stable")
    values, features = data.X[:, columns][order], [data.features[column] for column in columns]
    scores, boundary = standardised(imputed(values, values))[0], int((data.y == 0).sum())
    figure, axes = new_axes("Samples, by class", "Feature", max(1.2, 0.19 * len(columns)), features, right=0.75)
    image = axes.imshow(scores.T, cmap="RdBu_r", vmin=-2.5, vmax=2.5, aspect="auto", interpolation="none")
    axes.axvline(boundary - 0.5, color="black", linewidth=1.5)
    axes.set_xticks(
        [boundary / 2 - 0.5, (boundary + len(order)) / 2 - 0.5], [short(name)[:15] for name in data.classes]
    )
    box = axes.get_position()
    figure.colorbar(
        image, figure.add_axes((0.865, box.y0, 0.025, box.height)), label="SDs from the mean", ticks=[-2, 0, 2]
    )
    numbers = pd.DataFrame(scores, columns=features)
    numbers.insert(0, "class", [data.classes[code] for code in data.y[order]], allow_duplicates=True)
    numbers.insert(0, "sample", [data.samples[row] for row in order], allow_duplicates=True)
    caption = (
        f"The first {len(columns)} features. " if len(signature) > len(columns) else ""
    ) + "They were chosen on these very samples, so they separate the classes here even if the data are noise."
    return Chart("signature", "The signature, by class", caption, figure, numbers)


def masses_of(data: Dataset) -> NDArray | None:
    """The m/z values, if the feature IDs are fractional numbers in rising order."""
    masses = pd.to_numeric(pd.Series(data.features), errors="coerce").to_numpy(float)
    is_spectrum = len(masses) >= 50 and (np.diff(masses) > 0).all() and (masses % 1 > 0).mean() >= 0.5
    return masses if is_spectrum else None


def spectrum_chart(data: Dataset, masses: NDArray, signature: list[int]) -> Chart:
    labels, starts = [*data.classes, "Chosen m/z"], np.arange(0, len(masses), -(-len(masses) // MOST_POINTS))
    figure, axes = new_axes("m/z", "Mean intensity", legend=labels)
    numbers, handles = pd.DataFrame({"m/z": masses, "chosen": np.isin(np.arange(len(masses)), signature)}), []
    for code, (name, (colour, _, dashes)) in enumerate(zip(data.classes, styles(), strict=False)):
        means = numbers[f"mean_{name}"] = pd.DataFrame(data.X[data.y == code]).mean().to_numpy()
        handles += axes.plot(masses[starts], np.fmax.reduceat(means, starts), dashes, color=colour, linewidth=0.7)
    marked = masses[signature[:MOST_MARKED]]
    handles += axes.plot(
        marked, np.full(len(marked), 0.98), "v", color="black", markersize=4, transform=axes.get_xaxis_transform()
    )
    axes.vlines(marked, 0, 1, "#cccccc", linewidth=0.5, zorder=0, transform=axes.get_xaxis_transform())
    axes.locator_params(axis="x", nbins=5)
    add_legend(figure, handles, labels)
    caption = "The mean spectrum of each class, with the signature's m/z values marked" + (
        f" (the first {MOST_MARKED})." if len(signature) > MOST_MARKED else "."
    )
    return Chart("spectrum", "Where the signature lies", caption, figure, numbers)
