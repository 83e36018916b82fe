import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import friedmanchisquare
from sklearn.metrics import roc_auc_score

from foldsift.study.stats.bootstrap import Bootstrap, draw_samples, weighted_aucs
from foldsift.study.stats.friedman import friedman_test
from foldsift.study.stats.permutation import p_value, shuffled_labels
from foldsift.study.stats.stability import mean_jaccard, nogueira_index
from foldsift.study.tables.wrapper_study import friedman_table
from scripts import calibration
from tests.samples import base
from tests.test_procedure import SELECTING, as_dataset, nested_auc


def test_weighted_aucs_are_scikit_learns():
    rng = np.random.default_rng(0)
    y, scores, weights = np.arange(30) % 2, rng.integers(5, size=(2, 30)), rng.integers(3, size=(30, 4)) * 1.0
    expected = [np.mean([roc_auc_score(y, run, sample_weight=draw) for run in scores]) for draw in weights.T]
    assert_allclose(weighted_aucs(y, scores, weights), expected)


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
    auc, low, high = Bootstrap(y, np.arange(12), [y[None]], 0).best_of([0])
    assert (auc, high) == (1, 1)
    assert low < 0.75


@pytest.mark.parametrize("shift", [0, 0.6, 1.0, 1.5])
def test_calibration_in_brief(shift):
    _, headline, _, covered = np.mean(
        [calibration.headline_trial(seed, shift, repeats=1) for seed in range(20)], axis=0
    )
    assert covered >= 0.9
    assert shift or headline == pytest.approx(0.5, abs=0.05)


def test_the_permutation_test_in_brief():
    assert calibration.permutation_trial(0, shift=1.5) == 1 / 20
    assert 0.25 < np.mean([calibration.permutation_trial(seed, shift=0) for seed in range(6)]) < 0.8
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
