import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import friedmanchisquare
from sklearn.metrics import roc_auc_score

from foldsift.core.metrics import auc, weighted_aucs
from foldsift.study.design import Design
from foldsift.study.headline import headline
from foldsift.study.nested import permute, run_folds
from foldsift.study.procedure import Training
from foldsift.study.quick_test import quick_p_value
from foldsift.study.stats.bootstrap import Bootstrap, draw_samples
from foldsift.study.stats.friedman import friedman_test
from foldsift.study.stats.permutation import p_value, shuffled_labels
from foldsift.study.stats.stability import mean_jaccard, nogueira_index
from foldsift.study.tables.wrapper_study import friedman_table
from tests.samples import base
from tests.test_procedure import SELECTING, as_dataset, nested_auc

GRID = {"selectors": ["greedy-bayes", "greedy-knn", "ttest"], "learners": ["bayes", "knn", "ridge"]}
PANELS = {"selectors": ["panel-1", "panel-3", "panel-10", "panel-30"], "learners": ["lda"]}


def test_weighted_aucs_are_scikit_learns():
    rng = np.random.default_rng(0)
    y, scores, weights = np.arange(30) % 2, rng.integers(5, size=(2, 30)), rng.integers(3, size=(30, 4)) * 1.0
    expected = [np.mean([roc_auc_score(y, run, sample_weight=draw) for run in scores]) for draw in weights.T]
    assert_allclose(weighted_aucs(y, scores, weights), expected)


def test_the_auc_within_batches_weighs_each_batchs_own_by_its_pairs():
    rng = np.random.default_rng(0)
    batches, y = np.repeat(np.arange(4), [8, 12, 30, 5]), np.r_[np.arange(50) % 3 == 0, np.ones(5)].astype(int)
    scores = rng.integers(6, size=55) + y + 10.0 * batches
    parts = [(y[batches == batch], scores[batches == batch]) for batch in range(3)]  # the last has one class
    pairs = [np.bincount(labels).prod() for labels, _ in parts]
    assert auc(y, scores, batches) == pytest.approx(np.average([roc_auc_score(*part) for part in parts], weights=pairs))
    assert np.isnan(auc(y, scores, y))


def test_whole_groups_are_drawn():
    drawn = draw_samples(np.arange(30) % 2, np.arange(30) % 10, 0)
    assert drawn.shape == (30, 1000)
    assert (drawn[:10] == drawn[10:20]).all()


def test_the_best_of_many_random_scores_is_corrected_to_one_half():
    rng, y = np.random.default_rng(0), np.arange(40) % 2
    trials = [rng.normal(size=(30, 1, 40)) for _ in range(30)]
    assert np.mean([max(roc_auc_score(y, method[0]) for method in trial) for trial in trials]) > 0.65
    corrected = [Bootstrap(y, np.arange(40), list(trial), 0).best_of(list(range(30))).auc for trial in trials]
    assert np.mean(corrected) == pytest.approx(0.5, abs=0.03)


def test_a_perfect_ranking_of_few_samples_still_has_an_interval():
    y = np.arange(12) % 2
    found, low, high = Bootstrap(y, np.arange(12), [y[None]], 0).best_of([0])
    assert (found, high) == (1, 1)
    assert low < 0.75


def simulated(rng, n, shift):
    """Ten features are raised by `shift` in the cases, which are 40% of the samples."""
    X, y = rng.normal(size=(n, 500)), (np.arange(n) % 5 < 2).astype(int)
    X[:, :10] += shift * y[:, None]
    return as_dataset(X, y)


def headline_trial(seed, shift, methods):
    """The signature's corrected AUC, and whether its interval covers its AUC on 2,000 new samples."""
    rng, design = np.random.default_rng([seed, round(100 * shift)]), design_of(seed, 5, methods)
    data, new = simulated(rng, 60, shift), simulated(rng, 2000, shift)
    found, training = headline(data, design, run_folds(data, design))["signature"], Training(data, np.arange(60), seed)
    fitted = training.fit(design.learners[found["learner"]], training.select(design.selectors[found["selector"]]))
    truth = auc(new.y, fitted.predict(new.X).scores) if shift else 0.5
    return found["auc"], found["auc_low"] <= truth <= found["auc_high"]


def permutation_trial(seed, shift):
    data, design = simulated(np.random.default_rng([seed, 1]), 60, shift), design_of(seed, 3, GRID)
    best = max(method.auc for method in run_folds(data, design).held_out.values())
    return p_value(best, [permute(data, design, number)["best_auc"] for number in range(1, 20)])


def design_of(seed, n_folds, methods):
    return Design.from_settings(methods | {"outer": {"repeats": 1, "folds": n_folds}, "seed": seed})


@pytest.mark.parametrize("shift", [0, 0.6, 1.0, 1.5])
@pytest.mark.parametrize("methods", [GRID, PANELS], ids=["grid", "panels"])
def test_calibration_in_brief(methods, shift):
    corrected, covered = np.mean([headline_trial(seed, shift, methods) for seed in range(20)], axis=0)
    assert covered >= 0.9
    assert shift or corrected == pytest.approx(0.5, abs=0.05)


def test_the_quick_permutation_test_in_brief():
    assert quick_p_value(simulated(np.random.default_rng(0), 60, 1.5), 0) == (1 / 100, 99)
    null = [quick_p_value(simulated(np.random.default_rng(seed), 60, 0), seed)[0] for seed in range(20)]
    assert 0.35 < np.mean(null) < 0.7
    assert sum(p <= 0.05 for p in null) <= 3


def test_the_permutation_test_in_brief():
    assert permutation_trial(0, shift=1.5) == 1 / 20
    assert 0.25 < np.mean([permutation_trial(seed, shift=0) for seed in range(6)]) < 0.8
    assert p_value(0.7, [0.7, 0.6, 0.8]) == 3 / 4


@pytest.mark.parametrize("selector", SELECTING)
def test_noise_scores_one_half_whatever_the_method(selector, monkeypatch):
    from foldsift.methods.registry import SELECTORS

    if selector == "consensus":
        monkeypatch.setitem(SELECTORS, selector, SELECTORS[selector] | {"n_subsamples": 5})
    aucs = [nested_auc(as_dataset(*base(seed, p=2000, shift=0)), selector, "ridge", seed) for seed in range(20)]
    assert 0.4 < np.mean(aucs) < 0.6


def test_labels_move_within_pairs_and_between_whole_groups():
    groups, y = np.repeat(np.arange(12), 2), np.r_[np.arange(12) % 2, np.zeros(6, int), np.ones(6, int)]
    shuffles = np.array([shuffled_labels(y, groups, seed).reshape(12, 2) for seed in range(200)])
    assert (shuffles[:, :6].sum(axis=2) == 1).all()
    assert (shuffles[:, 6:, 0] == shuffles[:, 6:, 1]).all()
    assert (shuffles[:, 6:, 0].sum(axis=1) == 3).all()
    assert_allclose(shuffles.mean(axis=0), 0.5, atol=0.12)


@pytest.mark.parametrize("group_size", [1, 2])
def test_labels_never_move_between_batches(group_size):
    batches, y = np.repeat([0, 1], 20), np.repeat([1, 0, 1, 0], [16, 4, 4, 16])
    shuffles = np.array([shuffled_labels(y, np.arange(40) // group_size, seed, batches) for seed in range(200)])
    assert (shuffles.reshape(200, 2, 20).sum(axis=2) == [16, 4]).all()
    assert_allclose(shuffles.mean(axis=0), np.repeat([0.8, 0.2], 20), atol=0.12)


def test_stability_by_hand():
    selections = [{0, 1}, {0, 2}, {0, 1}]
    chosen = np.array([[j in selection for j in range(5)] for selection in selections])
    assert nogueira_index(selections, 5) == pytest.approx(1 - chosen.var(axis=0, ddof=1).mean() / (0.4 * 0.6))
    assert mean_jaccard(selections) == pytest.approx((1 / 3 + 1 + 1 / 3) / 3)
    assert nogueira_index([{1}, {1}], 9) == 1
    assert np.isnan(nogueira_index([set(), set()], 9))


def test_friedman_by_hand():
    runs = pd.DataFrame([(d, "knn", s, a) for d in "wxyz" for s, a in zip("abc", (0.9, 0.8, 0.7), strict=True)])
    table = friedman_table(runs.set_axis(["dataset", "learner", "selector", "auc"], axis=1), list("abc"))[:3]
    assert table["mean_rank"].tolist() == [1, 2, 3]
    assert_allclose(table[["statistic", "p_value"]], [[8, 6 / 6**4]] * 3)


def test_friedmans_p_is_exact_on_few_datasets():
    ranks = np.array([[1, 2, 3], [1, 2, 3], [1, 3, 2], [1, 3, 2]])
    assert friedmanchisquare(*ranks.T).pvalue < 0.05
    assert friedman_test(ranks) == pytest.approx((6, 90 / 1296))  # 0.069 in Friedman's tables


def test_small_counts_in_blocks_give_the_aucs_of_floats_at_once(monkeypatch):
    rng = np.random.default_rng(0)
    y, scores, counts = np.arange(900) % 2, rng.integers(9, size=(2, 900)), rng.integers(4, size=(900, 40))
    expected = weighted_aucs(y, scores, counts.astype(float))
    monkeypatch.setattr("foldsift.core.metrics.BLOCK", 1)
    assert np.array_equal(weighted_aucs(y, scores, counts.astype(np.uint8)), expected)
