import base64
import html
import re
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

from foldsift.core.files import on_disk
from tests.samples import base_frame
from tests.workflow.harness import run, table, write_study

NAMES = ["<script>", "=1+1", "a_b%", "$x$", "遺伝子"]
DATASET = "<script>$x$ 遺伝子 a_b%"
pytestmark = pytest.mark.xdist_group("report")


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """Awkward names on data with signal, and pure noise that looks like spectra."""
    folder, frame = tmp_path_factory.mktemp("report"), base_frame().assign(g9=0)
    frame.iloc[1::2, 2:7] += 2
    frame.loc[0, "g8"] = np.nan
    frame = frame.rename(columns={f"g{i}": name for i, name in enumerate(NAMES)})
    frame = frame.replace({"case": "<b>$a$", "control": "=2+2", "s0": "=cmd"})
    noise = base_frame(p=80, shift=0).rename(columns={f"g{i}": f"{1000.5 + i}" for i in range(80)})
    noise.to_csv(folder / "noise.csv", index=False)
    settings = {
        "datasets": {DATASET: {"path": "base.csv"}, "=1+1": {"path": "noise.csv"}},
        "selectors": ["greedy-knn", "greedy-logistic", "greedy-bayes", "ttest", "ensemble", "all"],
        "learners": ["ridge", {"name": "_svm&", "use": "svm"}],
        "signature": {"selector": "ttest"},
        "difficulty": True,
        "permutations": 2,
        "seed": 7,
    }
    run(write_study(folder, frame, **settings))
    return folder


def text_of(study):
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", (study / "results/report.html").read_text())).split())


def test_it_says_what_a_reader_needs(study):
    text = text_of(study)
    for words in (
        f"{DATASET} : There is signal",
        "=1+1 : No evidence of signal",
        "None worth reporting",
        "The positive class is =2+2",
        "1 of them constant. 1 missing value.",
        "were all fitted inside each fold",
        "the AUC describes the procedure",
        "It is not performance",
        "with seed 7",
        "2 permutations",
        "Jong K",
    ):
        assert words in text


def test_sections_appear_only_where_they_apply(study, tmp_path):
    assert [path.parent.name for path in study.glob("results/figures/*/spectrum.svg")] == ["=1+1"]
    run(write_study(tmp_path, selectors=["ttest"]))
    for title in ("Table 2", "plain SVM", "shuffled labels", "step by step"):
        assert title in text_of(study)
        assert title not in text_of(tmp_path)


def test_names_stay_text_in_figures_and_spreadsheets(study):
    page = (study / "results/report.html").read_text()
    assert "<script" not in page
    drawn = {
        text
        for svg in re.findall('base64,([^"]+)', page)
        for text in ElementTree.fromstring(base64.b64decode(svg)).itertext()
    }
    assert {*NAMES, "<b>$a$", "_svm&"} <= drawn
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


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
@pytest.mark.parametrize("width", [390, 1280])
def test_in_a_browser(study, width):
    address, events = (study / "results/report.html").as_uri(), []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(
            viewport={"width": width, "height": 800}
        )
        page.on("console", lambda message: events.append(message.text))
        page.on("pageerror", lambda error: events.append(str(error)))
        page.on("request", lambda request: request.url.startswith("data:") or events.append(request.url))
        page.goto(address)
        assert events == [address]
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
        assert len(widths) == len(list(study.glob("results/figures/**/*.svg")))
        assert min(widths) > 0

        for card, row in zip(
            page.locator(".card").all_inner_texts(), table(study, "headline").itertuples(), strict=True
        ):
            assert (
                f"AUC {row.auc:.2f} (95% interval {row.auc_low:.2f} to {row.auc_high:.2f}) for {row.selector}" in card
            )
        for i, name in enumerate(("overall", "by_difficulty", "by_balance"), 1):
            cells = page.locator("#tables table").nth(i).locator("td.figure").all_inner_texts()
            assert cells == [f"{value:.5f}" for value in table(study, name).iloc[:, 2:].to_numpy().ravel()]

    drawn = pd.read_csv(study / "results/figures" / on_disk(DATASET) / "methods.tsv", sep="\t")["mean"]
    assert drawn.tolist() == pytest.approx(table(study, "auc")["auc"][: len(drawn)].tolist())
