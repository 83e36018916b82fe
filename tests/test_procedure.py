from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_array_equal, assert_equal

from foldsift import read_dataset
from foldsift.core.dataset import Dataset
from foldsift.methods.preparation import medians
from foldsift.methods.registry import LEARNERS, SELECTORS
from foldsift.study.design import Design
from foldsift.study.nested import run_folds
from foldsift.study.procedure import Fold, Selection, Training
from tests.samples import abundances, base

SELECTING = [name for name in SELECTORS if name not in ("all", "greedy")]


def as_dataset(X, y, groups=None):
    names = [[str(i) for i in range(size)] for size in X.shape]
    return Dataset(X, y, np.arange(len(y)) if groups is None else groups, *names, ("control", "case"))


def nested_auc(data, selector, learner, seed):
    selector = "panel-10" if selector == "panel" else selector
    settings = {"selectors": [selector], "learners": [learner], "outer": {"repeats": 1}, "seed": seed}
    return run_folds(data, Design.from_settings(settings)).held_out[selector, learner].auc


def without(data, rows):
    return Fold(data, {"rows": rows, "inner_seed": 0}).training


@pytest.mark.parametrize("learner", ["knn", "logistic", "bayes"])
def test_nested_auc_on_noise_averages_one_half(learner):
    aucs = [
        nested_auc(as_dataset(*base(seed, p=500, shift=0)), f"greedy-{learner}", learner, seed) for seed in range(100)
    ]
    assert np.mean(aucs) == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize("selector", SELECTING)
def test_held_out_samples_do_not_touch_a_selection(selector):
    X, y = base(shift=1)
    X[np.random.default_rng(0).random(X.shape) < 0.1] = np.nan
    data, rows = as_dataset(X, y), np.arange(8)
    other = replace(data, X=X.copy(), y=y.copy())
    other.X[rows], other.y[rows] = 1000 * base(1)[0][rows], 1
    records = [without(each, rows).select(SELECTORS[selector]).to_record(data.features) for each in (data, other)]
    assert records[0] == records[1]
    assert records[0]["subsets"][0]


@pytest.mark.parametrize("learner", LEARNERS)
def test_held_out_samples_do_not_touch_each_others_scores(learner):
    X, y = base()
    X[np.random.default_rng(0).random(X.shape) < 0.1] = np.nan
    changed = X.copy()
    changed[1:8] *= 1000
    scores = [
        without(as_dataset(each, y), np.arange(8)).fit(LEARNERS[learner], Selection(None)).predict(each[:8]).scores
        for each in (X, changed)
    ]
    assert scores[0][0] == scores[1][0]


@pytest.mark.parametrize("prepare", ["auto", "none"])
def test_held_out_samples_touch_nothing_that_is_learned(prepare):
    frame = abundances(blanks=True, clinical=True)
    data, rows = replace(read_dataset(frame, covariates=["age", "sex"]), prepare=prepare), np.arange(12)
    X, y = data.X.copy(), data.y.copy()
    X[rows], y[rows] = 1000 * X[rows[::-1]] ** 2, 1
    covariates = {name: [cell] * 12 + data.covariates[name][12:] for name, cell in (("age", "300"), ("sex", "x"))}

    def learned(data, rows):
        training = Training(data, rows, 0, with_covariates=True)
        fitted = training.fit(LEARNERS["lda"], training.select(SELECTORS["panel"]))
        return fitted.used, vars(fitted.preparation), fitted.covariates, vars(fitted.committee.members[0])

    other, kept = replace(data, X=X, y=y, covariates=covariates), np.arange(12, len(y))
    assert_equal(learned(other, kept), learned(data, kept))
    assert len(learned(data, kept)[1]["references"]) == (5 if prepare == "auto" else 0)
    with pytest.raises(AssertionError):
        assert_equal(learned(other, np.r_[0, kept])[1], learned(data, np.r_[0, kept])[1])


def test_an_empty_selection_gives_every_sample_one_score():
    data = as_dataset(*base())
    fitted = without(data, np.arange(8)).fit(LEARNERS["bayes"], Selection([np.array([], int)]))
    assert_array_equal(fitted.predict(data.X[:8]).scores, np.zeros(8))


def test_medians_pass_over_blanks():
    X = np.array([[1, np.nan, 4], [np.nan, np.nan, 1], [4, np.nan, 9]])
    assert_array_equal(medians(X), [2.5, 0, 4])


def test_a_method_that_works_in_place_cannot_change_the_next_one():
    fold = Fold(as_dataset(*base()), {"rows": [0, 1, 2, 3], "inner_seed": 0})
    before = fold.training.X.copy()
    fold.evaluate({"use": "sklearn.linear_model.RidgeClassifier", "copy_X": False})
    assert (before == fold.training.X).all()
