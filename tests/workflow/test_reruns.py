"""What is redone, and that Snakemake's own options mean what its manual says."""

import hashlib
import json
import os
import re
import shutil
import tarfile

import pandas as pd
import pytest

from foldsift import predict
from foldsift.jobs import code
from foldsift.jobs.config import load_config
from foldsift.jobs.stamps import stamps_of
from tests.samples import ROOT, base_frame
from tests.workflow import harness
from tests.workflow.harness import SMALL, call, changed, contents, fits, run, stamps, table, write_study

FOLDS = ["r1f1", "r1f2", "r1f3"]
BATCHED = ["--set-threads", "batch=1"]
SUMMARIES = {"base/headline.json", "base/model.json", "tables/auc.tsv", "report.html"}
MINE = """
from sklearn.feature_selection import SelectKBest

class Pick(SelectKBest):
    def fit(self, X, y):
        super().fit(X, y)
        self.scores_[:] = 0
        self.scores_[{}] = 1
        return self
"""


def evaluations(learner="bayes", selector="greedy-bayes"):
    return {f"base/evaluations/{fold}/{selector}/{learner}.json" for fold in FOLDS}


def selections(selector="greedy-bayes"):
    return {f"base/selections/{fold}/{selector}.json" for fold in FOLDS}


def redone_by(folder, *options, **settings):
    before = stamps(folder)
    run(folder, *options, **settings)
    return changed(folder, before)


def test_a_rerun_does_the_least_work_from_anywhere(tmp_path):
    study, elsewhere = tmp_path / "study", tmp_path / "elsewhere"
    elsewhere.mkdir()

    def redone(*options, **settings):
        before = stamps(study)
        harness.write_config(study, output=str(study / "results"), **settings)
        shutil.rmtree(elsewhere / ".snakemake", ignore_errors=True)
        run(elsewhere, *options, config=study / "study.yaml")
        return changed(study, before)

    run(write_study(study, difficulty=True))
    assert not list(study.glob("results/logs"))
    assert not redone(difficulty=True)
    assert fits(redone(learners=["bayes", "knn"])) == evaluations("knn")
    assert not list(study.glob("results/tables/*difficulty*"))

    # A target that exists follows a changed setting too, and so does the way back.
    shorter, target = [{"name": "greedy-bayes", "max_features": 1}], str(study / "results/tables/auc.tsv")
    assert fits(redone(target, selectors=shorter)) == selections() | evaluations()
    assert table(study, "auc")[["learner", "features"]].to_numpy().tolist() == [["bayes", 1]]
    assert fits(redone()) == selections() | evaluations()

    base_frame(seed=1).to_csv(study / "base.csv", index=False)
    os.utime(study / "base.csv", (1e9, 1e9))  # as a file restored from a backup
    assert len(fits(redone())) == 12
    provenance = json.loads((study / "results/provenance.json").read_text())
    assert provenance["sha256"]["base"]["path"] == hashlib.sha256((study / "base.csv").read_bytes()).hexdigest()
    assert provenance["config"]["inner"] == {"folds": 5}
    assert {"foldsift", "numba", "snakemake"} <= set(provenance["versions"])


@pytest.mark.parametrize("batched", [[], BATCHED], ids=["alone", "batched"])
def test_forcing_redoes_everything_downstream(tmp_path, batched):
    run(write_study(tmp_path), *batched)
    everything = set(stamps(tmp_path))
    redone = redone_by(tmp_path, *batched, "--forcerun", "select")
    assert fits(redone) == selections() | evaluations()
    assert redone >= SUMMARIES
    assert redone_by(tmp_path, *batched, "-F") == everything
    (tmp_path / "results" / min(evaluations())).unlink()
    if not batched:
        assert re.search(r"evaluate +1  missing\n.*gather +1  changed input", run(tmp_path, "-n").stdout)
    assert not list(tmp_path.glob("results/.state/**/*.progress"))
    assert fits(redone_by(tmp_path, *batched)) == {min(evaluations())}
    assert not redone_by(tmp_path, *batched)
    assert not list(tmp_path.glob("results/logs"))


def test_what_is_deleted_or_cut_short_is_redone(tmp_path):
    run(write_study(tmp_path))
    results, whole = tmp_path / "results", contents(tmp_path)
    for name in ("report.html", "base/model.json", "figures/base/roc.svg"):
        (results / name).unlink()
        assert not fits(redone_by(tmp_path))
        assert contents(tmp_path) == whole
    os.truncate(results / "base/dataset.npz", 100)
    run(tmp_path)
    assert contents(tmp_path) == whole

    os.truncate(results / min(selections()), 10)
    assert f"{min(selections())} is damaged" in run(tmp_path, status=2).stderr


def test_snakemakes_other_options(tmp_path):
    run(write_study(tmp_path, outer={"repeats": 1, "folds": 2}))
    run(tmp_path, "--report", "summary.html")
    assert all(name in (tmp_path / "summary.html").read_text() for name in ("report.html", "auc.tsv", "signature.tsv"))

    harness.write_config(tmp_path, outer={"repeats": 1, "folds": 2}, learners=[{"name": "bayes", "use": "knn"}])
    before, whole = stamps(tmp_path), contents(tmp_path)
    plan = {line.split("\t")[0]: line.split("\t")[-1] for line in run(tmp_path, "--summary").stdout.splitlines()}
    assert plan[f"results/{min(selections())}"] == "no update"
    assert plan[f"results/{min(evaluations())}"] == plan["results/report.html"] == "update pending"
    assert run(tmp_path, "--dag").stdout.count('label = "evaluate') == 2
    typo = "results/base/evaluations/r1f1/typo/bayes.json"
    assert "--summary lists them" in run(tmp_path, typo, status=1).stderr
    assert "No rule to produce" in run(tmp_path, typo, "-n", status=1).stderr
    summary = run(tmp_path, "-n").stdout
    assert re.search(r"^  evaluate +2  changed settings$", summary, re.MULTILINE)
    assert "Changed since the last run: learner bayes (" in summary
    assert "select " not in summary
    assert len(summary.splitlines()) < 25
    assert run(tmp_path, "-n", "--verbose").stdout.count("rule evaluate:") == 2
    assert not changed(tmp_path, before)

    run(tmp_path, "--touch")
    assert "Nothing to do" in run(tmp_path, "-n").stdout
    assert "Nothing to do" in run(tmp_path).stderr
    assert contents(tmp_path) == whole


def test_a_refused_table_runs_as_advised(tmp_path):
    base_frame(n=8).to_csv(tmp_path / "small.csv", index=False)
    quick = ["--config", "difficulty=False", "selectors=[ttest]", "learners=[ridge]"]
    assert "Set outer.folds to 4" in call(["foldsift", "run", "small.csv", *quick], tmp_path, status=2).stderr
    config = tmp_path / "results/config.yaml"
    config.write_text(config.read_text().replace("repeats: 4, folds: 5", "repeats: 1, folds: 4"))
    call(["foldsift", "run", "--configfile", str(config)], tmp_path)
    assert len(table(tmp_path, "auc")) == 1


def test_a_name_changes_no_result(tmp_path):
    write_study(tmp_path, base_frame(shift=1), datasets={"base": {"path": "base.csv"}, "b": {"path": "{copy}.txt"}})
    shutil.copy(tmp_path / "base.csv", tmp_path / "{copy}.txt")
    run(tmp_path)
    files = contents(tmp_path)
    assert {name[2:]: files[name] for name in files if name.startswith("b/")} == {
        name[5:]: files[name] for name in files if name.startswith("base/")
    }


def test_a_change_to_a_users_module_redoes_its_jobs(tmp_path, monkeypatch):
    monkeypatch.setitem(harness.ENVIRONMENT, "PYTHONPATH", str(tmp_path))
    write_study(tmp_path, selectors=["ttest", {"name": "mine", "use": "mine:Pick", "k": 1}])
    (tmp_path / "mine.py").write_text(MINE.format(1))
    run(tmp_path)
    (tmp_path / "mine.py").write_text(MINE.format(20))
    assert fits(redone_by(tmp_path)) == selections("mine") | evaluations(selector="mine")
    assert json.loads((tmp_path / "results" / min(selections("mine"))).read_text())["subsets"] == [["g20"]]


def fit_stamps(**settings):
    settings = SMALL | {"selectors": ["greedy-bayes", "greedy-knn"], "learners": ["bayes", "svm"]} | settings
    found = stamps_of(load_config(settings)).items()
    return {key: stamp.path for key, stamp in found if key[0] in ("dataset", "splits", "selector", "learner")}


@pytest.mark.parametrize(
    "change",
    [
        {"datasets": {"other": {"path": "other.csv"}, "base": {"path": "elsewhere/base.csv"}}},
        {"outer": {"repeats": 2, "folds": 3}, "permutations": 5},
        {"selectors": ["join", "greedy-knn", "greedy-bayes"]},
    ],
)
def test_an_addition_leaves_every_other_stamp_as_it_was(change):
    assert fit_stamps().items() <= fit_stamps(**change).items()


@pytest.mark.parametrize(
    ("module", "names"),
    [("kernels.knn", {"greedy-knn"}), ("kernels.svm", {"svm"}), ("report.formats", set()), ("methods.registry", set())],
)
def test_changed_code_changes_only_the_stamps_that_rest_on_it(monkeypatch, module, names):
    before, real = fit_stamps(), code._module_hash
    monkeypatch.setattr(code, "_module_hash", lambda name: real(name) + "#" * (name == f"foldsift.{module}"))
    code.code_of.cache_clear()
    after = fit_stamps()
    code.code_of.cache_clear()
    assert {key[1] for key in before if before[key] != after[key]} == names


@pytest.mark.parametrize("prefix", ["", "inner"])
def test_as_a_module_after_the_rule_that_makes_its_data(tmp_path, prefix):
    harness.write_config(tmp_path, datasets={"base": {"path": "made/base.csv"}}, outer={"repeats": 1, "folds": 2})
    (tmp_path / "Snakefile").write_text(
        'configfile: "study.yaml"\n'
        'rule make:\n    input: "raw.csv"\n    output: "made/base.csv"\n    shell: "cp {input} {output}"\n'
        f'module foldsift:\n    snakefile: "{ROOT}/workflow/Snakefile"\n    config: config\n'
        + f'    prefix: "{prefix}"\n' * bool(prefix)
        + "use rule * from foldsift as foldsift_*\n"
    )
    command = ["snakemake", "foldsift_all", "--cores", "1", "--force-use-threads", "--scheduler", "greedy"]
    for shift, low, high in ((3, 0.9, 1), (0, 0, 0.75)):
        base_frame(shift=shift).to_csv(tmp_path / "raw.csv", index=False)
        assert "Still to do" not in call(command, tmp_path).stderr
        assert low < table(tmp_path / prefix, "auc")["auc"].item() <= high
        assert "Nothing to be done" in call(command, tmp_path).stderr
    assert not list((tmp_path / prefix).glob("results/logs"))


def test_a_folder_of_format_1_still_works_and_a_copy_of_it_runs_in_place(tmp_path):
    with tarfile.open(ROOT / "tests/models/format-1/folder.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    expected = pd.read_csv(tmp_path / "scores.tsv", sep="\t")["score"]
    assert predict(tmp_path / "results/table/model.json", tmp_path / "table.csv").scores == pytest.approx(expected)

    (tmp_path / "results/tables/notes.txt").write_text("mine")
    before = set(stamps(tmp_path))
    call(["foldsift", "run", "--configfile", "results/config.yaml"], tmp_path)
    assert set(stamps(tmp_path)) >= {name for name in before if not name.startswith("figures/")}
    drawn = json.loads((tmp_path / "results/.state/report.json").read_text())["written"]
    assert {name for name in stamps(tmp_path) if name.startswith("figures/")} == set(drawn) - {"report.html"}
    assert json.loads((tmp_path / "results/table/model.json").read_text())["format"] == 2
    assert '"key"' not in (tmp_path / "results/table/headline.json").read_text()
    assert not list(tmp_path.glob("results/logs"))
