"""The sections on what a reviewer will ask."""

import pandas as pd

from foldsift.core.dataset import Dataset
from foldsift.core.errors import listing
from foldsift.report.blocks import Items, Section
from foldsift.report.formats import Printed
from foldsift.report.sample_charts import samples_chart
from foldsift.report.words import RATES, Dossier, Row, counted, interval
from foldsift.study.baselines import BOTH, CLINICAL, TECHNICAL

MOST_SAMPLES = 30


def samples(about: Dossier, data: Dataset) -> Section:
    found, n_runs = pd.DataFrame(about.outcome.signature["samples"]), about.results.design.settings["outer"]["repeats"]
    wrong = found[(found["times_wrong"] == n_runs) & about.has_signal]
    wrong = wrong.iloc[(-(wrong["probability"] - about.row["cutoff"]).abs()).argsort(kind="stable")]
    caption = (
        f"{counted(len(wrong), 'sample')} called wrong in every run when held out, the furthest from the cut-off first"
        + f" (samples.tsv has those beyond the first {MOST_SAMPLES})" * (len(wrong) > MOST_SAMPLES)
        + ". Check their records, but do not drop them for this: it would inflate the AUC."
    )
    rows = [
        [row["sample"], row["class"], f"{row['probability']:.2f}"] for row in wrong[:MOST_SAMPLES].to_dict("records")
    ]
    unusual = found["sample"][found["unusual"]].tolist()
    charts = [samples_chart(about, "samples", "class", found["class"].tolist())]
    charts += [samples_chart(about, "batches", "batch", data.batch_of)] if data.batch else []
    blocks = [
        Printed.of(caption, ["Sample", "Class", "Probability"], rows, 2) if rows else None,
        f"Far from all others, whatever their class: {listing(unusual, MOST_SAMPLES)}." if unusual else None,
    ]
    return Section("samples", "The samples", [*blocks, charts])


def batches(about: Dossier, data: Dataset) -> Section | None:
    if not data.batch:
        return None
    rates = RATES if about.has_panel else ()
    rows = [
        [
            row["batch"],
            str(row["negative"]),
            str(row["positive"]),
            *(f"{row[rate]:.2f}".replace("nan", "") for rate in rates),
        ]
        for row in about.table("batches").to_dict("records")
    ]
    lead = (
        "The classes hardly ever share a batch, so nothing can tell the class from the batch."
        if data.batches is None
        else "Each held-out AUC compares samples within a batch, so a shift between batches cannot raise it. "
        "The cut-off is the same for all, so such a shift does move sensitivity and specificity."
    )
    header = [data.batch, *about.classes, *map(str.title, rates)]
    return Section("batches", "Batches", [lead, Printed.of("Samples by batch and class.", header, rows)])


def _span(row: Row, name: str) -> str:
    return "" if pd.isna(row[name]) else interval(row, name, label="")


def baselines(about: Dossier) -> Section | None:
    if len(models := about.rows("baselines", "model")) < 2:
        return None
    said = []
    if TECHNICAL in models:
        said.append("The technical model knows only each sample's total and how many features were detected in it.")
    if CLINICAL in models:
        adds = "adds to it" if models[BOTH]["gain_low"] > 0 else "adds nothing clear to it"
        said.append(f"The clinical model knows {', '.join(about.outcome.facts['covariates'])}. The signature {adds}:")
        said.append(f"the gain in AUC is {interval(models[BOTH], 'gain')}.")
    columns = {"auc": "AUC"} | ({"gain": "Gain over clinical"} if CLINICAL in models else {})
    rows = [[name, *(_span(row, key) for key in columns)] for name, row in models.items()]
    table = Printed.of("On the same folds, with 95% intervals.", ["Model", *columns.values()], rows)
    return Section("baselines", "Would something simpler do?", [" ".join(said), table])


def validation(about: Dossier) -> Section | None:
    if not about.outcome.validation:
        return None
    (row,) = about.table("validation").to_dict("records")
    titles = {
        "sensitivity": "Sensitivity at the frozen cut-off",
        "specificity": "Specificity at the frozen cut-off",
        "calibration_slope": "Calibration slope (ideal 1)",
        "calibration_intercept": "Calibration intercept (ideal 0)",
        "brier": "Brier score (ideal 0)",
    }
    rows = [["AUC (95% interval)", _span(row, "auc")], *([title, f"{row[key]:z.2f}"] for key, title in titles.items())]
    lead = f"The frozen model was scored once on {counted(row['samples'], 'sample')} that influenced nothing."
    table = Printed.of("", ["Measure", "Value"], rows)
    return Section("validation", "The validation cohort", [lead, table, *about.outcome.validation["notes"]])


def what_was_read(about: Dossier) -> Section:
    facts = about.outcome.facts
    items = [
        f"{about.counts}. The positive class is {facts['positive']}.",
        f"They form {facts['groups']} groups, none of which was ever split."
        if facts["groups"] < facts["samples"]
        else "No groups: every sample was taken to be independent.",
        f"{counted(facts['features'], 'feature')}, {facts['constant']:,} of them constant. "
        f"{counted(facts['missing'], 'missing value')}.",
    ]
    return Section("data", "What was read", [Items([*items, *facts["notes"]])])
