"""The report's content, and the page made of it."""

import base64
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from foldsift.core.dataset import Dataset
from foldsift.core.files import on_disk
from foldsift.report import feature_charts, performance_charts
from foldsift.report.answers import Pair, answers_for
from foldsift.report.canvas import Chart, house_style
from foldsift.report.formats import Cell, Printed, to_tsv
from foldsift.report.methods_text import methods_paragraph
from foldsift.report.printing import printed, printed_methods
from foldsift.study.results import Results

MOST_ROWS = 25


def _charts(results: Results, name: str, data: Dataset, pairs: list[Pair]) -> list[Chart]:
    headline, signature = results.outcomes[name].headline, results.outcomes[name].signature["columns"]
    charts = [performance_charts.methods_chart(results, name), performance_charts.roc_chart(results, name, pairs)]
    if results.design.permutations:
        charts.append(performance_charts.null_chart(results.outcomes[name].null, headline["best"]["uncorrected_auc"]))
    if results.design.selectors_that_are("wrapper"):
        charts += performance_charts.search_charts(results, name)
    selector = headline["signature"]["selector"]
    if selector in results.design.selecting and signature:
        if any(in_folds := results.outcomes[name].chosen(selector)):
            charts.append(feature_charts.frequency_chart(data, selector, in_folds, signature))
        charts.append(feature_charts.signature_heat_map(data, signature))
        if (masses := feature_charts.masses_of(data)) is not None:
            charts.append(feature_charts.spectrum_chart(data, masses, signature))
    return charts


def _printed_signature(signature: dict[str, Any], selector: str) -> Printed:
    rows = [
        [
            row["feature"] + f" ({row['name']})" * bool(row["name"]),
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


def _proteomic_table(results: Results, methods: pd.DataFrame) -> Printed:
    """The SVM's rows alone; the other learners' are in tables/methods.tsv."""
    assert results.design.plain_svm
    return printed_methods(methods[methods["learner"] == results.design.plain_svm[1]])


def build_report(results: Results) -> dict[str, bytes]:
    """The page and the figures' files, by their place in the output folder."""
    design, tables, files = results.design, results.tables, {}
    t_tests = design.selectors_that_are("filter")

    def shown(chart: Chart, folder: str) -> dict[str, str]:
        stem = f"{folder}/{chart.name}"
        files.update({f"{stem}.{kind}": chart.saved_as(kind) for kind in ("svg", "pdf")})
        files[f"{stem}.tsv"] = to_tsv(chart.numbers).encode()
        return {"title": chart.title, "caption": chart.caption, "svg": base64.b64encode(files[f"{stem}.svg"]).decode()}

    datasets: list[dict[str, Any]] = []
    with house_style():
        for name in results.outcomes:
            frames = {title: tables[title] for title in ("headline", "signatures", "stability")}
            rows = {title: frame[frame["dataset"] == name].to_dict("records") for title, frame in frames.items()}
            answers, selector = answers_for(results, name, rows, t_tests), rows["signatures"][0]["selector"]
            has_signature = selector in results.design.selecting and results.outcomes[name].signature["size"]
            datasets.append(
                {
                    "name": name,
                    "answers": answers,
                    "facts": results.outcomes[name].facts,
                    "signature": has_signature and _printed_signature(results.outcomes[name].signature, selector),
                    "charts": [
                        shown(chart, f"figures/{on_disk(name)}")
                        for chart in _charts(results, name, results.data(name), answers.pairs)
                    ],
                }
            )
        is_grid = len([*results.design.selectors]) > 1 and len([*results.design.learners]) > 1
        heat_map = is_grid and shown(performance_charts.overall_heat_map(tables["overall"]), "figures")

    # With one dataset, Tables 3 and 4 would only repeat Table 2.
    wanted = ["datasets", "overall"] + ["by_difficulty", "by_balance"] * (len(datasets) > 1)
    ran_rfe = design.selectors_that_are("elimination")
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=jinja2.StrictUndefined
    )
    page = environment.get_template("page.html").render(
        datasets=datasets,
        tables=[
            printed(title, tables[title])
            for title in wanted
            if title in tables and results.design.selectors_that_are("wrapper")
        ],
        heat_map=heat_map,
        friedman=tables["friedman"].iloc[0] if "friedman" in tables else None,
        proteomic=_proteomic_table(results, tables["methods"]) if results.design.plain_svm and ran_rfe else None,
        methods=methods_paragraph(results),
    )
    return files | {"report.html": page.encode()}
