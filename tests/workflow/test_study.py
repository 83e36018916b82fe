import json
import re
import shutil

import pytest
from sklearn.metrics import roc_auc_score

from tests.samples import ROOT, SHARED, base_frame, needs_shared
from tests.workflow.harness import call, contents, run, table, write_study


def test_colon_under_the_papers_protocol(tmp_path):
    (tmp_path / "study.yaml").write_text(
        json.dumps({"datasets": {"colon": {"path": str(ROOT / "resources/colon.csv.xz"), "prepare": "none"}}})
    )
    done = run(tmp_path, cores=2)
    assert table(tmp_path, "datasets")["average_auc"].item() == pytest.approx(0.79413, abs=0.03)
    assert table(tmp_path, "difficulty")["learner"].nunique() == 6

    records = [
        json.loads(path.read_text()) for path in tmp_path.glob("results/colon/evaluations/r2f*/greedy-knn/bayes.json")
    ]
    classes, scores = ([value for record in records for value in record[key]] for key in ("class", "score"))
    runs = table(tmp_path, "auc").set_index(["selector", "learner", "repeat"])["auc"].sort_index()
    assert (len(runs), len(scores)) == (36, 62)
    assert runs["greedy-knn", "bayes", 2] == pytest.approx(roc_auc_score([name == "tumor" for name in classes], scores))

    assert done.stderr.index("60 selections and 300 evaluations") < done.stderr.index("positive: tumor")
    assert len(done.stderr.splitlines()) < 30
    assert f"{runs['greedy-knn', 'bayes'].mean():.5f}" in done.stdout
    assert done.stdout.startswith("\nTable 2")


def test_one_core_and_two_write_the_same_bytes(tmp_path):
    settings = {
        "selectors": [
            "greedy-knn",
            "greedy-logistic",
            "lasso",
            "join",
            {"use": "sklearn.feature_selection.SelectKBest", "k": 3},
        ],
        "learners": ["logistic", "sklearn.svm.LinearSVC"],
        "difficulty": True,
    }
    folders = [write_study(tmp_path / name, base_frame(shift=1), **settings) for name in "abc"]
    for folder, cores in zip(folders, (1, 1, 2), strict=True):
        run(folder, cores=cores)
    assert contents(folders[0]) == contents(folders[1]) == contents(folders[2])


def test_the_positive_class_is_the_one_named(tmp_path):
    frame = base_frame(shift=4)
    frame[::-1].to_csv(tmp_path / "reversed.csv", index=False)
    figures = {}
    for positive in ("case", "control"):
        datasets = {name: {"path": f"{name}.csv", "positive": positive} for name in ("base", "reversed")}
        done = run(write_study(tmp_path, frame, datasets=datasets))
        assert done.stderr.count(f"positive: {positive}") == 2
        figures[positive] = table(tmp_path, "auc")
        assert (figures[positive]["auc"] > 0.9).all()
    assert figures["case"]["sensitivity"].equals(figures["control"]["specificity"])
    assert figures["case"]["specificity"].equals(figures["control"]["sensitivity"])


def test_an_auc_below_one_half_is_not_flipped(tmp_path):
    run(write_study(tmp_path, learners=["tests.workflow.estimators.Contrary"]))
    assert table(tmp_path, "auc")["auc"].item() < 0.1


@pytest.mark.parametrize(
    ("frame", "settings", "words"),
    [
        (base_frame().assign(**{"class": "case"}), {}, ["base.csv", "'case'", "two classes"]),
        (
            base_frame().query("`class` == 'control' or index < 6"),
            {"outer": {"folds": 5}},
            ["'case' has 3", "3 or fewer"],
        ),
        (
            base_frame().astype({"g3": str}).replace({str(base_frame()["g3"][4]): "high"}),
            {},
            ["'g3'", "'high'", "line 6"],
        ),
        (None, {"datasets": {"base": {"path": "base.csv", "positive": "sick"}}}, ["'sick'", "'case'"]),
        (None, {"datasets": {"base": {"path": "gone.csv"}}}, ["gone.csv"]),
        (None, {"sed": 2}, ["study.yaml", "'seed'"]),
        (None, {"selectors": [{"use": "greedy-knn", "max_feature": 2}]}, ["'max_features'"]),
        (None, {"selectors": [{"use": "greedy-knn", "max_features": 0}]}, ["greedy-knn", "from 1 up"]),
    ],
)
def test_bad_input_stops_before_any_fit(tmp_path, frame, settings, words):
    done = run(write_study(tmp_path, frame, **settings), status=2)
    assert all(word in done.stderr.splitlines()[-1] for word in words), done.stderr
    assert "Traceback" not in done.stderr
    assert "Exception" not in done.stderr
    assert not list(tmp_path.glob("results/*/selections/*/*.json"))


@needs_shared
def test_the_difficulty_of_the_papers_other_exact_datasets(tmp_path):
    published = {"prostate": 0.78225, "dlbcl_nih": 0.58527}
    datasets = {name: {"path": str(SHARED / f"data/tables/{name}.csv.xz"), "prepare": "none"} for name in published}
    run(
        write_study(
            tmp_path, datasets=datasets, selectors=["ttest"], difficulty=True, outer={"repeats": 4, "folds": 5}
        ),
        cores=2,
    )
    assert dict(table(tmp_path, "datasets")[["dataset", "average_auc"]].to_numpy()) == pytest.approx(
        published, abs=0.03
    )


def test_the_rule_in_the_manual_needs_no_other_edit(tmp_path):
    for name in ("workflow", "profiles"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "Snakefile", tmp_path)
    with (tmp_path / "workflow/rules/summary.smk").open("a") as rules:
        rules.write(re.search("```snakemake(.*?)```", (ROOT / "docs/development.md").read_text(), re.S)[1])
    call(["snakemake", "results/base/features.txt", "-c1", "--configfile", "study.yaml"], write_study(tmp_path))
    assert (tmp_path / "results/base/features.txt").read_text().split()[0] == "g1"
