import os
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.impute import SimpleImputer
from sklearn.model_selection import KFold, LeaveOneOut, RepeatedStratifiedKFold, StratifiedShuffleSplit
from sklearn.pipeline import make_pipeline

from foldsift import KNN, GreedyWrapper, Logistic, NaiveBayes
from foldsift.core.splits import stratified_splits
from foldsift.methods.learners import logistic_race
from tests.reference.ranking import errors_by_counting_pairs
from tests.samples import KINDS, ROOT, awkward, base, embedded

LEARNERS = [NaiveBayes, KNN, Logistic]


def refitted(learner):
    """A subclass takes the plain path."""
    return type("Plain", (learner,), {})()


def outcome(wrapper):
    return wrapper.order_.tolist(), wrapper.merits_.tolist(), [tied.tolist() for tied in wrapper.ties_]


def both_ways(learner, X, y, **settings):
    return [outcome(GreedyWrapper(each, **settings).fit(X, y)) for each in (learner(), refitted(learner))]


@pytest.mark.parametrize("learner", [NaiveBayes, KNN])
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(3))
def test_kernels_choose_what_refitting_chooses(learner, kind, seed):
    fast, plain = both_ways(learner, *awkward(kind, seed, separable=seed == 2), random_state=seed)
    assert fast == plain
    assert fast[0]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(3))
def test_logistic_departs_from_refitting_only_on_scores_tied_within_tolerance(kind, seed):
    X, y = awkward(kind, seed, separable=seed == 2)
    splits = stratified_splits(y, None, 5, seed)
    labels, wrapper = np.concatenate([y[test] for _, test in splits]), GreedyWrapper(Logistic(), splits).fit(X, y)
    halves = 2 * labels.sum() * (1 - labels).sum()

    def error_range(columns):
        part = X[:, columns]
        scores = np.concatenate([Logistic().fit(part[a], y[a]).decision_function(part[b]) for a, b in splits])
        slack = 1e-7 * (1 + np.abs(scores)) * (2 * labels - 1)
        return errors_by_counting_pairs(labels, scores + slack), errors_by_counting_pairs(labels, scores - slack)

    errors = np.rint((1 - wrapper.merits_) * halves)
    for step in range(len(errors) + 1):
        chosen = wrapper.order_[:step].tolist()
        ranges = {j: error_range([*chosen, j]) for j in range(1, X.shape[1]) if j not in chosen}
        assert errors[min(step, len(errors) - 1)] <= min(most for _, most in ranges.values())
        if step < len(errors):
            assert ranges[wrapper.order_[step]][0] <= errors[step] <= ranges[wrapper.order_[step]][1]


@pytest.mark.parametrize("name", ["colon", "shipp_dlbcl_fl", "lung_1543genes", "vantveer_78"])
def test_rough_logistic_fits_never_rule_out_a_winner(name, monkeypatch):
    data = embedded(name)
    screened = outcome(GreedyWrapper(Logistic()).fit(data.X, data.y))
    monkeypatch.setattr(logistic_race, "ROUGH", logistic_race.EXACT)
    monkeypatch.setattr(logistic_race, "LEAST_CURVATURE", np.inf)
    assert outcome(GreedyWrapper(Logistic()).fit(data.X, data.y)) == screened


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize(
    "cv",
    [
        RepeatedStratifiedKFold(n_splits=3, n_repeats=2, random_state=0),
        StratifiedShuffleSplit(3, train_size=0.5, test_size=0.3, random_state=0),
        LeaveOneOut(),
    ],
    ids=["repeated", "shuffled", "leave-one-out"],
)
def test_any_splitter(learner, cv):
    X, y = base(1, n=64, p=4, shift=1)
    fast, plain = both_ways(learner, X, y, cv=cv, max_features=2)
    assert fast == plain


@pytest.mark.parametrize("learner", LEARNERS)
def test_folds_that_hold_out_nothing_or_a_row_many_times(learner):
    X, y = base(2, p=4, shift=1)
    odd = [(np.arange(20), np.tile(np.arange(20, 40), 5)), (np.arange(20, 40), np.arange(20))]
    fast, plain = both_ways(learner, X, y, cv=odd)
    assert fast == plain == outcome(GreedyWrapper(learner(), [*odd, (np.arange(40), np.arange(0))]).fit(X, y))


def test_knn_keeps_no_sample_by_sample_lists_for_tall_data():
    X, y = base(n=2500, p=2)
    GreedyWrapper(refitted(KNN)).fit(X[:50], y[:50])
    tracemalloc.start()
    wrapper = GreedyWrapper(KNN(), max_features=1).fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert wrapper.order_.tolist() == [1]
    assert peak < 2500**2


def test_another_simd_width_gives_the_same_selections():
    script = (
        "from tests.samples import *; import foldsift as f\n"
        "for kind in KINDS:\n"
        "  for learner in f.NaiveBayes, f.KNN, f.Logistic:\n"
        "    w = f.GreedyWrapper(learner()).fit(*awkward(kind, 0, p=200)); print(w.order_, w.merits_, w.ties_)"
    )
    outputs = [
        subprocess.run([sys.executable, "-c", script], cwd=ROOT, env=os.environ | cpu, capture_output=True, check=True)
        for cpu in ({}, {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""})
    ]
    assert outputs[0].stdout == outputs[1].stdout != b""


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_constant_is_never_picked_and_the_first_copy_wins(learner):
    X, y = base()
    X[:, 0], X[:, 20] = 5, X[:, 1]
    wrapper = GreedyWrapper(learner()).fit(X, y)
    assert wrapper.order_[0] == 1
    assert wrapper.ties_[0].tolist() == [20]
    assert 0 not in wrapper.order_


def test_nothing_is_selected_when_nothing_beats_chance():
    wrapper = GreedyWrapper(KNN()).fit(np.ones((20, 3)), np.arange(20) % 2)
    assert not wrapper.get_support().any()


class UndefinedOnLargeValues(NaiveBayes):
    def decision_function(self, X):
        return super().decision_function(X) * (np.nan if X.max() > 100 else 1)


def test_a_candidate_with_an_undefined_score_never_wins():
    X, y = base()
    X[:, 1] += 1000
    assert 1 not in GreedyWrapper(UndefinedOnLargeValues(), max_features=2).fit(X, y).order_
    with pytest.raises(ValueError, match="NaN for every candidate"):
        GreedyWrapper(UndefinedOnLargeValues()).fit(X + 1000, y)


def test_an_imputing_pipeline_may_be_given_blanks():
    X, y = base(p=5)
    X[np.random.default_rng(0).random(X.shape) < 0.1] = np.nan
    wrapper = GreedyWrapper(make_pipeline(SimpleImputer(), NaiveBayes()), max_features=1).fit(X, y)
    assert_array_equal(wrapper.transform(X), X[:, [1]])


@pytest.mark.filterwarnings("ignore:The groups parameter")
def test_a_splitter_that_ignores_groups_is_refused():
    with pytest.raises(ValueError, match="both sides"):
        GreedyWrapper(KNN(), cv=KFold(5)).fit(*base(), groups=np.arange(40) % 10)
