import io
import json

import numpy as np
import pandas as pd
import pytest

from foldsift import read_dataset
from foldsift.core.metrics import mean_auc
from tests.samples import base_frame
from tests.workflow.harness import call, changed, fits, run, stamps, table, write_config, write_study
from tests.workflow.test_cluster import PAPER, planned


def test_signature_permutations_and_predict(tmp_path):
    frame, rng = base_frame(), np.random.default_rng(1)
    frame = frame.assign(**{f"copy{i}": frame["g1"] + rng.normal(0, 0.3, 40) for i in range(5)})
    settings = {"selectors": ["greedy-bayes", "join"], "learners": ["bayes", "ridge"]}
    settings["signature"] = {"selector": "greedy-bayes", "learner": "ridge"}
    done = run(write_study(tmp_path, frame, permutations=3, **settings))
    assert "describes the procedure" in done.stdout
    assert "Table 2" not in done.stdout

    first = pd.read_csv(tmp_path / "results/base/signature.tsv", sep="\t").iloc[0]
    assert {first["feature"], *first["correlated_with"].split(", ")} == {"g1", *(f"copy{i}" for i in range(5))}
    assert first["direction"] == "higher in case"
    selections = [json.loads(path.read_text()) for path in tmp_path.glob("results/base/selections/*/greedy-bayes.json")]
    assert first["chosen_in_folds"] == pytest.approx(np.mean([first["feature"] in s["subsets"][0] for s in selections]))
    assert table(tmp_path, "signatures").loc[0, ["selector", "learner"]].tolist() == ["greedy-bayes", "ridge"]

    before = stamps(tmp_path)
    run(write_config(tmp_path, permutations=4, **settings))
    assert fits(changed(tmp_path, before)) == {"base/permutations/4.json"}
    assert table(tmp_path, "headline")["p_value"].item() == 1 / 5

    done = call(["foldsift", "predict", "results/base/model.json", "base.csv"], tmp_path)
    predicted = pd.read_csv(io.StringIO(done.stdout), sep="\t")
    assert list(predicted) == ["sample", "score", "class", "probability"]
    cutoff = json.loads((tmp_path / "results/base/model.json").read_text())["cutoff"]
    assert predicted["class"].tolist() == np.where(predicted["probability"] > cutoff, "case", "control").tolist()
    assert done.stderr.splitlines()[-1].startswith(
        f"AUC {mean_auc(read_dataset(tmp_path / 'base.csv').y, predicted['score'].to_numpy()[None]):.3f}"
    )


def test_when_no_selection_wins_the_signature_states_its_cost(tmp_path):
    frame = base_frame(n=80, p=100, shift=0)
    frame.iloc[1::2, 2:] += 0.5
    done = run(write_study(tmp_path, frame, selectors=["all", {"use": "ttest", "size": 2}], learners=["ridge"]))
    best, signature = table(tmp_path, "headline").iloc[0], table(tmp_path, "signatures").iloc[0]
    assert best["selector"] == "all"
    assert (signature["selector"], signature["features"]) == ("ttest", 2)
    assert signature["cost"] == pytest.approx(best["auc"] - signature["auc"], abs=1e-4)
    assert signature["cost"] > 0.1
    assert f"a model on all features reaches {best['auc']:.2f}" in done.stdout


def test_a_hundred_folds_and_permutations_are_tens_of_submissions(tmp_path):
    settings = PAPER | {"outer": {"repeats": 10, "folds": 10}, "permutations": 100, "batch": {"permutations": 5}}
    assert planned(write_study(tmp_path, **settings), "--set-threads", "batch=1")["batch"] == 20 + 20
