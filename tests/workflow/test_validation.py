"""A study with a panel, batches, covariates and a validation cohort."""

import shutil

import numpy as np
import pandas as pd
import pytest

from foldsift import read_dataset, run_study
from foldsift.report.formats import to_tsv
from tests.samples import abundances
from tests.workflow.harness import SMALL, call, changed, contents, fits, run, stamps, table, write_study

pytestmark = pytest.mark.xdist_group("validation")
COHORT = abundances(1, blanks=True, clinical=True)
DATASET = {"path": "base.csv", "covariates": ["age", "sex"], "validation": {"path": "cohort.csv"}}
METHODS = {"selectors": ["panel-2", "panel-5", "ttest", "all"], "learners": ["lda"]}


def write(folder):
    frame = abundances(blanks=True, clinical=True)
    frame.insert(2, "site", np.where(np.arange(60) % 5 < 2, "north", "south"))
    write_study(folder, frame, datasets={"base": DATASET}, **METHODS)
    COHORT.to_csv(folder / "cohort.csv", index=False)
    return folder


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    run(folder := write(tmp_path_factory.mktemp("finished")))
    return folder


def test_run_study_equals_the_workflow(finished):
    data = read_dataset(finished / "base.csv", covariates=DATASET["covariates"])
    results = run_study(data, validation=finished / "cohort.csv", outer=SMALL["outer"], difficulty=False, **METHODS)
    assert {name: to_tsv(found) for name, found in results.tables.items()} == {
        path.stem: path.read_text() for path in finished.glob("results/tables/*.tsv")
    }
    assert [len(results.tables[name]) for name in ("sizes", "batches", "baselines", "validation")] == [2, 2, 4, 1]
    written = [
        (finished / "results/base" / name).read_text() for name in ("signature.tsv", "samples.tsv", "formula.txt")
    ]
    assert written == [to_tsv(results.signature), to_tsv(results.samples), results.formula]


def test_the_cohort_changes_no_byte_of_the_model(finished, tmp_path):
    other = COHORT.assign(**{"class": np.where(COHORT["class"] == "case", "control", "case")})
    other.iloc[:, 4:] **= 1.05
    other.to_csv(write(tmp_path) / "cohort.csv", index=False)
    run(tmp_path, "--set-threads", "batch=1")
    first, second = contents(finished), contents(tmp_path)
    assert {name for name in first if name.startswith("base/") and first[name] != second[name]} == {
        "base/validation.json"
    }
    assert table(tmp_path, "validation")["auc"].item() < 0.1 < 0.9 < table(finished, "validation")["auc"].item()


def test_a_new_cohort_redoes_only_its_own_figures_and_one_that_overlaps_stops(finished, tmp_path):
    folder = shutil.copytree(finished, tmp_path / "copy")
    before = stamps(folder)
    pd.concat([COHORT, pd.read_csv(folder / "base.csv").drop(columns="site")[:2]]).to_csv(
        folder / "cohort.csv", index=False
    )
    assert "2 of its samples are in the training data too" in run(folder, status=2).stderr.splitlines()[-1]
    assert not changed(folder, before)

    COHORT[:40].to_csv(folder / "cohort.csv", index=False)
    assert "on 40 labelled samples" in run(folder).stdout
    assert {name for name in changed(folder, before) if name.startswith("base/")} == {"base/validation.json"}


def test_the_default_run_with_one_sheet_for_both_cohorts(tmp_path):
    frames = {"base": abundances(clinical=True), "cohort": abundances(1, clinical=True)}
    for name, frame in frames.items():
        frame.drop(columns=["class", "age", "sex"]).to_csv(tmp_path / f"{name}.csv", index=False)
    pd.concat(frames.values()).iloc[:, :4].to_csv(tmp_path / "sheet.csv", index=False)
    options = ["--samples", "sheet.csv", "--covariates", "age,sex", "--validation", "cohort.csv", "--size", "4"]
    done = call(["foldsift", "run", "base.csv", *options, "-c1", "--config", "outer={repeats: 1, folds: 2}"], tmp_path)

    methods = table(tmp_path, "auc")
    assert set(methods["selector"]) > {"panel-1", "panel-30", "ttest", "lasso", "all", "greedy-bayes", "ensemble"}
    assert set(methods["learner"]) == {"lda", "ridge"}
    assert not any("difficulty" in name for name in fits(stamps(tmp_path)))
    features = pd.read_csv(tmp_path / "results/base/signature.tsv", sep="\t")["feature"]
    assert len(features) == 4
    assert all(words in done.stdout for words in ("base: signal", ", ".join(features)))
    assert "Table 2" not in done.stdout

    scored = call(["foldsift", "predict", "results/base/model.json", "cohort.csv", "--samples", "sheet.csv"], tmp_path)
    assert done.stdout.partition("Validation: ")[2].splitlines()[0] in scored.stderr
    assert "Validation: AUC" in done.stdout
