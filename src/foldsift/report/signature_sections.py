"""The sections on what to order and where to cut."""

import numpy as np

from foldsift.core.dataset import Dataset
from foldsift.report import feature_charts, performance_charts
from foldsift.report.blocks import Items, Section
from foldsift.report.formats import Cell, Printed
from foldsift.report.words import RATES, UNSTABLE, Dossier, Row, against, counted

FIRM = 0.75


def sizes(about: Dossier) -> Section | None:
    if len(about.table("sizes")) < 2:
        return None
    design, size = about.results.design, counted(about.row["features"], "feature")
    is_picked = about.has_signal and len(design.signature_panels) > 1
    lead = f"{size}: that is the smallest panel within 0.01 in AUC of the best one allowed." * is_picked
    rival = about.has_signal and about.rows("comparisons", "rival").get("all features")
    beside = against(rival, "The model on all features") if rival else ""
    return Section(
        "sizes", "How many features are enough", [f"{lead} {beside}".strip(), [performance_charts.sizes_chart(about)]]
    )


def _named(feature: str, names: dict[str, str]) -> str:
    return f"{names[feature]} ({feature})" if names.get(feature) else feature


def _substitutes(row: Row, names: dict[str, str]) -> str:
    if not row["correlated_with"]:
        return "none"
    listed = ", ".join(_named(feature, names) for feature in row["correlated_with"].split(", "))
    return f"{listed} (r = {row['correlations']})"


def _member(row: Row, names: dict[str, str], has_blanks: bool) -> list[Cell]:
    share = row["chosen_in_folds"]
    trust = "firm" if share >= FIRM else "fair" if share >= UNSTABLE else "weak"
    label = _named(row["feature"], names)
    detected = [Cell(f"{row['detected_negative']:.0%} / {row['detected_positive']:.0%}")] * has_blanks
    emphasised = [Cell(text, trust == "firm", trust == "weak") for text in (label, f"{trust}, {share:.0%}")]
    return [*emphasised, Cell(row["direction"]), *detected, Cell(_substitutes(row, names))]


def panel(about: Dossier, data: Dataset) -> Section:
    features, columns = about.outcome.signature["features"], about.outcome.signature["columns"]
    names = dict(zip(data.features, data.names, strict=False))
    has_blanks = any(min(row["detected_negative"], row["detected_positive"]) < 0.9 for row in features)
    header = [
        "Feature",
        "Trust",
        "Direction",
        *["Detected in " + " / ".join(about.classes)] * has_blanks,
        "Substitutes",
    ]
    caption = (
        f"Trust is the share of the {len(about.results.design.folds)} folds that chose the feature too: firm from "
        f"{FIRM:.0%}, weak below {UNSTABLE:.0%}. A weak one may be there by chance, or stand for others like it. "
        "Substitutes correlate with the feature at 0.8 or more in size; swapping one in needs a new fit."
    )
    stability = about.rows("stability", "selector").get(about.row["selector"])
    lead = "The model uses all of these. For fewer, run again with a smaller --size." if len(features) > 1 else ""
    if references := about.outcome.signature["references"]:
        named = ", ".join(_named(feature, names) for feature in references)
        lead += f" Measure these references too, which put the samples on one scale: {named}."
    if stability and not np.isnan(stability["nogueira"]):
        lead += (
            f" The list's stability is {stability['nogueira']:.2f}, where 1 is identical in all folds and 0 is random."
        )
    charts, masses = [feature_charts.values_chart(about, data)], feature_charts.masses_of(data)
    charts += [] if masses is None else [feature_charts.spectrum_chart(data, masses, columns)]
    table = Printed(caption, header, [_member(row, names, has_blanks) for row in features], len(header))
    return Section("panel", "What to measure", [lead, table, charts])


def cutoffs(about: Dossier, data: Dataset) -> Section:
    rows = [
        [
            Cell(text, bold=not i)
            for text in (
                row["aim"],
                f"{row['cutoff']:.3f}",
                *(f"{row[key]:.2f}" for key in RATES),
            )
        ]
        for i, row in enumerate(about.table("cutoffs").to_dict("records"))
    ]
    negative, positive = about.classes
    lead = (
        f"The model gives each sample a probability of {positive}. Sensitivity is the share of {positive} above the "
        f"cut-off, and specificity the share of {negative} not above it. The probability assumes this study's mix of "
        "classes; where the positive class is rarer, it is too high."
    )
    caption = "The bold row is the model's. Each sample was judged by a model and a cut-off from the other folds."
    table = Printed(caption, ["Aim", "Cut-off", "Sensitivity", "Specificity"], rows, 1)
    charts = [performance_charts.roc_chart(about, data.batches), performance_charts.calibration_chart(about)]
    return Section("cutoffs", "Where to cut", [lead, table, charts])


def formula(about: Dossier) -> Section | None:
    """formula.txt, laid out."""
    if any(row["weight"] is None for row in about.outcome.signature["features"]):
        return None
    title, steps, *tables = about.outcome.signature["formula"].strip("\n").split("\n\n")
    grids = [[line.split("\t") for line in table.split("\n")] for table in tables]
    printed = [Printed.of("", header, rows) for header, *rows in grids]
    items = Items([step.partition(". ")[2] for step in steps.split("\n")], numbered=True)
    return Section(
        "formula", "The formula", [f"{title}. The same is in formula.txt, for a spreadsheet.", items, *printed]
    )
