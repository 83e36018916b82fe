import numpy as np
import pytest

from foldsift.core.splits import holdout_split, stratified_splits
from foldsift.methods.registry import SELECTORS
from foldsift.methods.selectors import greedy, lasso, runs, svm_rfe
from foldsift.study.procedure import Training
from tests.test_procedure import SELECTING, as_dataset, nested_auc


def replicates(seed, p=100):
    """20 patients with 3 nearly identical samples each, and a label that is pure chance."""
    rng = np.random.default_rng(seed)
    patient = rng.permutation(np.arange(60) % 20)
    X = rng.normal(size=(20, p))[patient] + rng.normal(scale=0.01, size=(60, p))
    return as_dataset(X, rng.permutation(20)[patient] % 2, patient)


@pytest.mark.parametrize("seed", range(20))
def test_ten_patients_of_each_class_fill_five_folds_evenly(seed):
    patient = np.repeat(np.arange(20), 2)
    for _, held_out in stratified_splits(patient % 2, patient, 5, seed):
        assert np.bincount(patient[held_out] % 2).tolist() == [4, 4]


def test_uneven_and_mixed_groups_stay_whole_and_both_classes_reach_every_side():
    rng, tried = np.random.default_rng(0), 0
    for seed in range(600):
        n = rng.integers(4, 40)
        groups, y = rng.geometric(rng.uniform(0.05, 0.5), n), (rng.random(n) < rng.uniform(0.1, 0.5)).astype(int)
        n_folds = min(5, *(len(set(groups[y == label])) for label in (0, 1)))
        if n_folds >= 2:
            tried += 1
            splits = stratified_splits(y, groups, n_folds, seed)
            assert len(splits) == n_folds
            for train, held_out in [*splits, holdout_split(y, groups, rng.uniform(0.05, 0.95), seed)]:
                assert not set(groups[train]) & set(groups[held_out])
                assert set(y[train]) == set(y[held_out]) == {0, 1}
    assert tried > 300


def test_a_hold_out_takes_its_share_of_each_class():
    y = (np.arange(100) < 20).astype(int)
    assert np.bincount(y[holdout_split(y, None, 0.25, 0)[1]]).tolist() == [20, 5]


@pytest.mark.parametrize("selector", [name for name in SELECTING if name not in ("ttest", "consensus", "panel")])
def test_no_patient_straddles_an_inner_split(selector, monkeypatch):
    data, seen = replicates(0), []

    def watched(split):
        def call(*args):
            made = split(*args)
            seen.extend(made if isinstance(made, list) else [made])
            return made

        return call

    for module in (greedy, lasso, runs, svm_rfe):
        for split in (stratified_splits, holdout_split):
            monkeypatch.setattr(module, split.__name__, watched(split), raising=False)
    Training(data, np.arange(60), 0).select(SELECTORS[selector])
    assert seen
    assert not any(set(data.groups[train]) & set(data.groups[held_out]) for train, held_out in seen)


@pytest.mark.parametrize(("selector", "learner"), [("greedy-knn", "knn"), ("ensemble", "svm")])
def test_replicates_of_noise_score_one_half(selector, learner):
    aucs = [nested_auc(replicates(seed), selector, learner, seed) for seed in range(40)]
    assert np.mean(aucs) == pytest.approx(0.5, abs=0.08)
