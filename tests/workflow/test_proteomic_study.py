import json
import shutil

import numpy as np
import pytest
import yaml

from foldsift import Join, read_dataset
from tests.samples import ROOT, base_frame
from tests.workflow.harness import run, table, write_study

STUDY = ROOT / "config/jong2004.yaml"


def test_the_study_on_grouped_samples(tmp_path):
    frame = base_frame(n=60, shift=1.5).assign(patient=np.arange(60) % 20)
    methods = {key: yaml.safe_load(STUDY.read_text())[key] for key in ("selectors", "learners")}
    datasets = {"base": {"path": "base.csv", "group": "patient", "prepare": "none"}}
    run(write_study(tmp_path, frame, datasets=datasets, outer={"repeats": 2, "folds": 3}, **methods))

    found = table(tmp_path, "methods").set_index("selector")
    assert len(found) == 9
    assert found.loc["all", "features"] == 30
    gain = found.loc["ensemble", "accuracy"] - found.loc["all", "accuracy"]
    assert found.loc["ensemble", "accuracy_difference"] == pytest.approx(gain, abs=0.02)
    assert found["accuracy_p"].drop("all").between(0, 1).all()
    assert len(list(tmp_path.glob("results/base/chains/*/*"))) == 6

    split, selection = (
        json.loads((tmp_path / f"results/base/{name}.json").read_text())
        for name in ("splits/r1f1", "selections/r1f1/join-2")
    )
    data = read_dataset(tmp_path / "base.csv", group="patient")
    train = np.setdiff1d(np.arange(60), split["rows"])
    assert not set(data.groups[train]) & set(data.groups[split["rows"]])
    alone = Join(2, random_state=split["inner_seed"]).fit(data.X[train], data.y[train], data.groups[train])
    assert selection["columns"] == [alone.subsets_[0].tolist()]


def test_missing_data_gives_advice(tmp_path):
    (tmp_path / "config").mkdir()
    message = run(tmp_path, config=shutil.copy(STUDY, tmp_path / "config"), status=2).stderr.splitlines()[-1]
    assert "ovarian.csv.xz" in message
    assert "NCI-FDA" in message
