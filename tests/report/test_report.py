import base64
import html
import re
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from foldsift.core.files import on_disk
from foldsift.report.performance_charts import roc_chart
from foldsift.report.words import Dossier
from tests.report.names import DATASET, LONG, NAMES
from tests.workflow.harness import table

pytestmark = pytest.mark.xdist_group("report")


def text_of(markup):
    return " ".join(html.unescape(re.sub("<[^>]+>", "", markup.replace("</td>", " "))).split())


def section(path, key):
    return re.search(f'<section id="{key}">(.*?)</section>', path.read_text(), re.DOTALL)[1]


def sections(path):
    return re.findall('<section id="([^"]+)"', path.read_text().replace("dataset-1-", ""))


def cards(path):
    return [*map(text_of, re.findall('<div class="card.*?</div>', path.read_text(), re.DOTALL))]


def rows(markup):
    return [[*map(text_of, re.findall("<td.*?</td>", row))] for row in re.findall("<tr><td.*?</tr>", markup)]


def decimals(text):
    return [float(number) for number in re.findall(r"[-+]?\d+\.\d+(?:e-\d+)?", text)]


def figures(row, *keys):
    """Each of auc and gain comes with its interval."""
    ends = ("", "_low", "_high")
    return [
        round(row[key + end], 3 if key == "cutoff" else 2)
        for key in keys
        for end in ends[: 3 if key in ("auc", "gain") else 1]
    ]


def test_the_sections_follow_the_readers_decisions(single, confounded, spectra):
    assert sections(single[1]) == [
        "sizes",
        "panel",
        "cutoffs",
        "formula",
        "samples",
        "batches",
        "baselines",
        "validation",
        "compared",
        "data",
        "methods",
    ]
    assert sections(spectra[1]) == ["panel", "cutoffs", "formula", "samples", "data", "methods"]
    assert sections(confounded[1]) == ["samples", "batches", "data", "methods"]
    assert "Confounded: do not report" in cards(confounded[1])[0]
    assert "hardly ever share a batch of 'plate'" in cards(confounded[1])[0]
    assert "mean spectrum" in spectra[1].read_text()
    assert "mean spectrum" not in single[1].read_text()
    assert f"<title>{LONG}: foldsift report" in single[1].read_text()


def test_every_number_of_a_single_study_equals_its_table(single):
    results, path = single
    tables = {name: frame.to_dict("records") for name, frame in results.tables.items()}
    (row,), (validation,), (best,) = tables["signatures"], tables["validation"], tables["headline"]
    (everything, t_test), (technical, *_, both) = tables["comparisons"], tables["baselines"]

    def numbers(key):
        return decimals(text_of(re.sub("<figure>.*?</figure>", "", section(path, key), flags=re.DOTALL)))

    own = figures(row, "auc", "cutoff", "sensitivity", "specificity")
    validated = figures(validation, "auc", "sensitivity", "specificity")
    assert decimals(cards(path)[0].partition("Take care")[0]) == [
        row["p_value"],
        *own,
        round(both["auc"], 2),
        *validated,
    ]
    assert numbers("dataset-1-sizes") == [0.01, round(everything["auc"], 2), *figures(everything, "gain")]
    assert numbers("dataset-1-compared") == [*figures(best, "auc"), round(t_test["auc"], 2), *figures(t_test, "gain")]
    assert numbers("dataset-1-validation") == validated + figures(
        validation, "calibration_slope", "calibration_intercept", "brier"
    )
    assert numbers("dataset-1-formula") == decimals(results.formula)
    assert numbers("methods")[-18:] == [
        *own[:3],
        row["p_value"],
        *figures(technical, "auc"),
        *figures(both, "gain"),
        *own[3:],
        *validated,
    ]
    assert [decimals(" ".join(cells[1:])) for cells in rows(section(path, "dataset-1-cutoffs"))] == [
        figures(found, "cutoff", "sensitivity", "specificity") for found in tables["cutoffs"]
    ]
    assert [decimals(" ".join(cells)) for cells in rows(section(path, "dataset-1-baselines"))] == [
        figures(found, "auc", *["gain"] * ("signature" in found["model"])) for found in tables["baselines"]
    ]
    assert rows(section(path, "dataset-1-batches")) == [
        [name, str(negative), str(positive), *map("{:.2f}".format, rates)]
        for _, name, negative, positive, *rates in results.tables["batches"].to_numpy()
    ]
    assert results.tables["batches"]["sensitivity"].mean() == pytest.approx(row["sensitivity"])  # the sites are equal
    wrong = results.samples.query("times_wrong == 2")
    assert len(wrong)
    assert sorted(rows(section(path, "dataset-1-samples"))) == sorted(
        [name, kind, f"{p:.2f}"] for name, kind, p, _ in wrong.to_numpy()
    )


def test_the_area_under_the_drawn_curve_is_the_auc_within_batches(single):
    results, _ = single
    about = Dossier(results, LONG)
    curve = roc_chart(about, results.data(LONG).batches).numbers
    area = np.trapezoid(curve["Held-out samples"], curve["false_positive_rate"])
    assert area == pytest.approx(about.outcome.headline["signature"]["uncorrected_auc"], abs=0.003)


def test_the_whole_panel_is_shown_with_its_trust_and_true_substitutes(single, spectra):
    for results, path in (single, spectra):
        shown = rows(section(path, "dataset-1-panel"))
        for cells, row in zip(shown, results.signature.itertuples(), strict=True):
            trust = "firm" if row.chosen_in_folds >= 0.75 else "fair" if row.chosen_in_folds >= 0.4 else "weak"
            assert cells[:3] == [row.feature, f"{trust}, {row.chosen_in_folds:.0%}", row.direction]
            assert cells[-1] == (f"{row.correlated_with} (r = {row.correlations})" if row.correlations else "none")
    assert len(shown) == 30
    assert {"firm", "weak"} <= {cells[1][:4] for cells in shown}
    assert "(r = 0.9" in section(single[1], "dataset-1-panel")


def test_several_datasets_lead_with_the_papers_question(study):
    path, overall = study / "results/report.html", table(study, "overall")
    assert sections(path)[:3] == ["tables", "proteomic", "datasets"]
    answer, best = text_of(section(path, "tables")), overall.filter(like="greedy").mean().idxmax()
    assert f"{best} had the highest AUC on average" in answer
    assert f"Friedman test, p = {table(study, 'friedman')['p_value'][0]:.2g})" in answer
    assert re.search(r"Of 1 learner tried in both places", answer)
    for name, markup in zip(
        ("overall", "by_difficulty", "by_balance"), section(path, "tables").split("<table")[2:], strict=True
    ):
        assert [cells[-6:] for cells in rows(markup)] == table(study, name).iloc[:, 2:].map(
            "{:.5f}".format
        ).to_numpy().tolist()
    signatures = table(study, "signatures").to_dict("records")
    for card, cells, row in zip(cards(path), rows(section(path, "datasets")), signatures, strict=True):
        assert "AUC {:.2f} (95% interval {:.2f} to {:.2f})".format(*figures(row, "auc")) in card
        assert decimals(cells[-1]) == figures(row, "auc")
    assert "No evidence of signal" in cards(path)[1]
    assert "dataset-2-panel" not in sections(path)
    drawn = pd.read_csv(study / "results/figures" / on_disk(DATASET) / "methods.tsv", sep="\t")["mean"]
    assert drawn.tolist() == pytest.approx(table(study, "auc")["auc"][: len(drawn)].tolist())


def test_the_methods_say_what_happened(study, single):
    several, one = text_of(section(study / "results/report.html", "methods")), text_of(section(single[1], "methods"))
    for words in (
        "with seed 7",
        "2 permutations",
        "Jong K",
        "Missing values (1)",
        "largest absolute t statistic, with",
    ):
        assert words in several
        assert words not in one
    for words in (
        "70 features and 80 samples: 40 control and 40",
        "5 reference features",
        "2 batches given by “site”",
        "also used age",
    ):
        assert words in one
        assert words not in several


def test_names_stay_text_in_figures_and_spreadsheets(study):
    page = (study / "results/report.html").read_text()
    assert "<script" not in page
    drawn = {
        text
        for svg in re.findall('src="data:image/svg.xml;base64,([^"]+)', page)
        for text in ElementTree.fromstring(base64.b64decode(svg)).itertext()
    }
    assert {*NAMES, DATASET, "<b>$a$", "_svm&"} <= drawn
    for path in study.glob("results/**/*.tsv"):
        assert not [cell for cell in re.split("[\t\n]", path.read_text()) if cell.startswith("=")], path
    for svg in study.glob("results/figures/**/*.svg"):
        assert svg.with_suffix(".pdf").read_bytes().startswith(b"%PDF")
        assert len(pd.read_csv(svg.with_suffix(".tsv"), sep="\t"))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
def test_the_latex_tables_compile(study, tmp_path):
    # Scripts beyond Latin are left to the user's own preamble.
    tables = "".join(path.read_text().replace("遺伝子", "") for path in study.glob("results/tables/*.tex"))
    (tmp_path / "paper.tex").write_text(rf"\documentclass{{article}}\begin{{document}}{tables}\end{{document}}")
    assert subprocess.run(["pdflatex", "-halt-on-error", "-draftmode", "paper.tex"], cwd=tmp_path).returncode == 0
