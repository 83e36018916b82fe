import hashlib
import json
import os
import shutil

import pytest

from foldsift.config import load_config
from foldsift.running import fingerprints
from foldsift.running.plan import Plan
from tests.samples import ROOT, base_frame
from tests.workflow.harness import SMALL, call, changed, fits, run, stamps, table, write_study

FOLDS = ["r1f1", "r1f2", "r1f3"]


def test_a_rerun_does_the_least_work_from_anywhere(tmp_path):
    study, elsewhere = tmp_path / "study", tmp_path / "elsewhere"
    elsewhere.mkdir()

    def redone(cores=1, **settings):
        before = stamps(study)
        write_study(study, output=str(study / "results"), **settings)
        shutil.rmtree(elsewhere / ".snakemake", ignore_errors=True)
        run(elsewhere, config=study / "study.yaml", cores=cores)
        return changed(study, before)

    run(write_study(study, difficulty=True))
    assert not redone(cores=2, difficulty=True)
    assert fits(redone(learners=["bayes", "knn"])) == {
        f"base/evaluations/{fold}/greedy-bayes/knn.json" for fold in FOLDS
    }
    assert not list(study.glob("results/tables/*difficulty*"))

    # Clocks play no part: these results look newer than anything a run could write.
    for path in study.glob("results/base/evaluations/**/*.json"):
        os.utime(path, (4e9, 4e9))
    shorter = [{"name": "greedy-bayes", "max_features": 1}]
    assert fits(redone(selectors=shorter)) == {
        name
        for fold in FOLDS
        for name in (f"base/selections/{fold}/greedy-bayes.json", f"base/evaluations/{fold}/greedy-bayes/bayes.json")
    }
    assert table(study, "auc")[["learner", "features"]].to_numpy().tolist() == [["bayes", 1]]

    assert len(fits(redone(selectors=shorter, frame=base_frame(seed=1)))) == 9
    provenance = json.loads((study / "results/provenance.json").read_text())
    assert provenance["sha256"]["base"]["path"] == hashlib.sha256((study / "base.csv").read_bytes()).hexdigest()
    assert provenance["config"]["inner"] == {"folds": 5}
    assert {"foldsift", "numba", "snakemake"} <= set(provenance["versions"])


def keys(folder, **settings):
    settings = SMALL | {"selectors": ["greedy-bayes", "greedy-knn"], "learners": ["bayes", "svm"]} | settings
    config = load_config(
        settings | {"datasets": {name: {"path": str(folder / "base.csv")} for name in settings["datasets"]}}
    )
    tasks = Plan(config).tasks
    return {record: tasks[record].key for record in fits(tasks)}


@pytest.mark.parametrize(
    "change",
    [
        {"datasets": ["other", "base"]},
        {"outer": {"repeats": 2, "folds": 3}},
        {"selectors": ["join", "greedy-knn", "greedy-bayes"]},
    ],
)
def test_an_addition_leaves_every_other_key_as_it_was(tmp_path, change):
    assert keys(write_study(tmp_path)).items() < keys(tmp_path, **change).items()


@pytest.mark.parametrize(
    ("module", "word"), [("kernels.knn", "greedy-knn"), ("kernels.svm", "svm.json"), ("summary.formats", "nothing")]
)
def test_changed_code_changes_only_the_keys_that_rest_on_it(tmp_path, monkeypatch, module, word):
    before, source = keys(write_study(tmp_path)), fingerprints._source
    monkeypatch.setattr(fingerprints, "_source", lambda name: source(name) + "#" * (name == f"foldsift.{module}"))
    monkeypatch.setattr("foldsift.running.plan.code_hash", fingerprints.code_hash.__wrapped__)
    monkeypatch.setattr(fingerprints, "code_hash", fingerprints.code_hash.__wrapped__)
    after = keys(tmp_path)
    assert {name for name in before if before[name] != after[name]} == {name for name in before if word in name}


def test_use_as_a_module(tmp_path):
    write_study(tmp_path, outer={"repeats": 1, "folds": 2})
    (tmp_path / "Snakefile").write_text(
        'configfile: "study.yaml"\n'
        f'module foldsift:\n    snakefile: "{ROOT}/workflow/Snakefile"\n    config: config\n'
        "use rule * from foldsift as foldsift_*\n"
    )
    command = ["snakemake", "foldsift_all", "--cores", "1", "--force-use-threads", "--scheduler", "greedy"]
    call(command, tmp_path)
    assert table(tmp_path, "auc")["auc"].item() > 0.9
    assert "Nothing to be done" in call(command, tmp_path).stderr
