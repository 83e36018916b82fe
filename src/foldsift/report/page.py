"""The report's content, and the page made of it."""

import base64
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from foldsift.dataset import Dataset
from foldsift.records import on_disk
from foldsift.registry import SELECTORS, Spec
from foldsift.report import feature_charts, performance_charts
from foldsift.report.answers import Pair, answers_for
from foldsift.report.canvas import Chart, house_style
from foldsift.report.methods_text import methods_paragraph
from foldsift.summary.formats import Cell, Printed, to_tsv
from foldsift.summary.proteomic_study import printed_methods
from foldsift.summary.study import Study
from foldsift.summary.tables import study_tables

MOST_ROWS = 25
SVM_RFE_FAMILY = [SELECTORS[name]["use"] for name in ("svm-rfe", "multistart", "join", "ensemble")]


def _charts(study: Study, name: str, data: Dataset, pairs: list[Pair]) -> list[Chart]:
    headline, signature = study.headline(name), study.signature(name)["columns"]
    charts = [performance_charts.methods_chart(study, name), performance_charts.roc_chart(study, name, pairs)]
    if study.permutations:
        charts.append(performance_charts.null_chart(study.null(name), headline["best"]["uncorrected_auc"]))
    if study.wrappers:
        charts += performance_charts.search_charts(study, name)
    selector = headline["signature"]["selector"]
    if selector in study.selecting and signature:
        if any(in_folds := study.chosen(name, selector)):
            charts.append(feature_charts.frequency_chart(data, selector, in_folds, signature))
        charts.append(feature_charts.signature_heat_map(data, signature))
        if (masses := feature_charts.masses_of(data)) is not None:
            charts.append(feature_charts.spectrum_chart(data, masses, signature))
    return charts


def _printed_signature(signature: dict[str, Any], selector: str) -> Printed:
    rows = [
        [
            row["feature"],
            row["direction"],
            "; ".join(filter(None, (row["tied_with"], row["correlated_with"]))),
            f"{row['chosen_in_folds']:.0%}",
        ]
        for row in signature["features"][:MOST_ROWS]
    ]
    caption = (
        f"The signature: what {selector} chose on all samples"
        + (f" (the first {MOST_ROWS} of {signature['size']:,})." if signature["size"] > MOST_ROWS else ".")
        + " Substitutes tied with the feature in the search, or correlate with it at 0.8 or more."
    )
    return Printed(
        caption, ["Feature", "Direction", "Substitutes", "Chosen in folds"], [[*map(Cell, row)] for row in rows], 3
    )


def _proteomic_table(study: Study, methods: pd.DataFrame) -> Printed:
    """The SVM's rows alone; the other learners' are in tables/methods.tsv."""
    assert study.plain_svm
    return printed_methods(methods[methods["learner"] == study.plain_svm[1]])


def build_report(
    study: Study,
    load: Callable[[str], Dataset],
    provenance: dict[str, Any],
    selectors: dict[str, Spec],
    learners: dict[str, Spec],
) -> dict[str, bytes]:
    """The page and the figures' files, by their place in the output folder."""
    tables, files = study_tables(study), {}
    t_tests = [name for name, spec in selectors.items() if spec["use"] == SELECTORS["ttest"]["use"]]

    def shown(chart: Chart, folder: str) -> dict[str, str]:
        stem = f"{folder}/{chart.name}"
        files.update({f"{stem}.{kind}": chart.saved_as(kind) for kind in ("svg", "pdf")})
        files[f"{stem}.tsv"] = to_tsv(chart.numbers).encode()
        return {"title": chart.title, "caption": chart.caption, "svg": base64.b64encode(files[f"{stem}.svg"]).decode()}

    datasets: list[dict[str, Any]] = []
    with house_style():
        for name in study.datasets:
            frames = {title: tables[title][0] for title in ("headline", "signatures", "stability")}
            rows = {title: frame[frame["dataset"] == name].to_dict("records") for title, frame in frames.items()}
            answers, selector = answers_for(study, name, rows, t_tests), rows["signatures"][0]["selector"]
            has_signature = selector in study.selecting and study.signature(name)["size"]
            datasets.append(
                {
                    "name": name,
                    "answers": answers,
                    "facts": study.description(name),
                    "signature": has_signature and _printed_signature(study.signature(name), selector),
                    "charts": [
                        shown(chart, f"figures/{on_disk(name)}")
                        for chart in _charts(study, name, load(name), answers.pairs)
                    ],
                }
            )
        is_grid = len(study.selectors) > 1 and len(study.learners) > 1
        heat_map = is_grid and shown(performance_charts.overall_heat_map(tables["overall"][0]), "figures")

    # With one dataset, Tables 3 and 4 would only repeat Table 2.
    wanted = ["datasets", "overall"] + ["by_difficulty", "by_balance"] * (len(datasets) > 1)
    ran_rfe = any(spec["use"] in SVM_RFE_FAMILY for spec in selectors.values())
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=jinja2.StrictUndefined
    )
    page = environment.get_template("page.html").render(
        datasets=datasets,
        tables=[tables[title][1] for title in wanted if title in tables and study.wrappers],
        heat_map=heat_map,
        friedman=tables["friedman"][0].iloc[0] if "friedman" in tables else None,
        proteomic=_proteomic_table(study, tables["methods"][0]) if study.plain_svm and ran_rfe else None,
        methods=methods_paragraph(provenance, selectors, learners, {item["name"]: item["facts"] for item in datasets}),
    )
    return files | {"report.html": page.encode()}
