import csv

import numpy as np
import pytest
from numpy.testing import assert_allclose

from foldsift import predict
from tests.reference.formula import work_out
from tests.samples import abundances, base_frame, quick_study


def with_zeros(seed):
    frame = abundances(seed)
    frame.iloc[4:6, 2::7] = 0
    return frame


def with_gaps(seed):
    frame = base_frame(seed)
    frame.loc[[2, 9], "g1"] = np.nan
    return frame


@pytest.mark.parametrize(
    ("make", "options", "settings", "words"),
    [
        (with_gaps, {}, {}, ["MEDIAN"]),
        (lambda seed: abundances(seed, blanks=True), {}, {"learners": ["ridge"]}, ["GEOMEAN", "ASINH"]),
        (lambda seed: abundances(seed, blanks=True, clinical=True), {"covariates": ["age", "sex"]}, {}, ["age", "sex"]),
        (with_zeros, {"log": True}, {}, ["GEOMEAN", "ASINH"]),
        (with_zeros, {"log": True, "zero_is_missing": True}, {"learners": ["svm"]}, ["zero counts", "GEOMEAN"]),
        (with_zeros, {"log": True}, {"prepare": "none"}, ["LOG(x + 1, 2)"]),
        (with_zeros, {"log": True, "zero_is_missing": True}, {"prepare": "none"}, ["LOG(x, 2)"]),
    ],
    ids=["plain", "abundances", "covariates", "logged", "zeros", "log1p only", "log only"],
)
def test_the_formula_gives_predicts_probabilities(tmp_path, make, options, settings, words):
    results = quick_study(make(0), options, selectors=["panel-5"], **settings)
    assert all(word in results.formula for word in words)

    new, stored = make(1), results.model.stored
    new.loc[0, stored["references"][:1]] = new.loc[1, stored["features"][0]] = np.nan
    new.loc[2, stored["features"][0]] = 1e9
    new.to_csv(tmp_path / "new.csv", index=False)
    with (tmp_path / "new.csv").open() as file:
        probabilities, calls = zip(*(work_out(results.formula, row) for row in csv.DictReader(file)), strict=True)
    scored = predict(results.model, tmp_path / "new.csv")
    assert_allclose(scored.probabilities, probabilities, rtol=1e-6)
    assert scored.classes == ["case" if call else "control" for call in calls]
    assert scored.auc > 0.85


def test_a_model_that_is_no_weighted_sum_says_so():
    assert "no short formula" in quick_study(base_frame(), selectors=["panel-2"], learners=["knn"]).formula
