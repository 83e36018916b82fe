"""`run_study` against the workflow."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from foldsift import InputError, predict, read_dataset, run_study
from foldsift.report.formats import to_tsv
from tests.samples import base_frame
from tests.workflow.harness import run, write_study


def test_run_study_equals_the_workflow(tmp_path):
    frame = base_frame(n=60, shift=1.5).assign(patient=np.arange(60) % 20)
    frame.loc[3, "g1"] = np.nan
    settings = {
        "selectors": ["greedy-bayes", "join", "ensemble", {"name": "j", "use": "join", "C": 2}, "all"],
        "learners": ["svm", "mlp"],
        "difficulty": True,
        "outer": {"repeats": 2, "folds": 3},
        "permutations": 2,
        "seed": 5,
    }
    run(write_study(tmp_path, frame, **settings), cores=2)
    results, folder = run_study(read_dataset(tmp_path / "base.csv"), **settings), tmp_path / "results"
    assert {name: to_tsv(table) for name, table in results.tables.items()} == {
        path.stem: path.read_text() for path in folder.glob("tables/*.tsv")
    }
    assert to_tsv(results.signature) == (folder / "base/signature.tsv").read_text()
    results.model.save(tmp_path / "model.json")
    assert (tmp_path / "model.json").read_bytes() == (folder / "base/model.json").read_bytes()
    results.write_report(tmp_path / "report.html")
    assert (tmp_path / "report.html").read_text() == (folder / "report.html").read_text()

    from_frame = predict(results.model, frame.set_index("sample"))
    assert from_frame.samples == frame["sample"].tolist()
    assert_array_equal(from_frame.scores, predict(folder / "base/model.json", tmp_path / "base.csv").scores)


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"selector": ["ttest"]}, "Did you mean 'selectors'"), ({"outer": {"folds": 30}}, "20 or")],
)
def test_bad_settings(settings, message):
    with pytest.raises(InputError, match=message):
        run_study(read_dataset(base_frame()), **settings)
