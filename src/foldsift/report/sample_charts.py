"""Figures of the samples."""

from collections import Counter

import pandas as pd

from foldsift.report.canvas import COLOURS, Chart, add_legend, new_axes, short, styles
from foldsift.report.words import Dossier


def samples_chart(about: Dossier, name: str, kind: str, groups: list[str]) -> Chart:
    """`groups` has each sample's class or batch, and `kind` says which."""
    samples = about.outcome.signature["samples"]
    numbers = pd.DataFrame({"sample": samples["sample"], kind: groups, "pc1": samples["pc1"], "pc2": samples["pc2"]})
    largest = [group for group, _ in Counter(groups).most_common(len(COLOURS) - 1)]
    order = about.classes if kind == "class" else sorted(largest)
    parts = [(group, numbers[numbers[kind] == group]) for group in order]
    parts += [("Others", rest)] if len(rest := numbers[~numbers[kind].isin(order)]) else []
    labels = [short(label) for label, _ in parts]
    figure, axes = new_axes(about.name, "Principal component 1", "Principal component 2", legend=labels)
    handles = [
        axes.plot(part["pc1"], part["pc2"], marker, color=colour, markersize=4, alpha=0.75, mew=0)[0]
        for (_, part), (colour, marker, _) in zip(parts, styles(), strict=False)
    ]
    add_legend(figure, handles, labels)
    caption = f"The samples by {kind}. Near ones are alike over the features as a whole; no label placed them."
    return Chart(name, caption, figure, numbers)
