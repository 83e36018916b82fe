import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from foldsift import C45, KNN, MLP, GreedyWrapper, Logistic, NaiveBayes, PlattSVM, read_dataset
from foldsift.core.metrics import auc, auc_from_errors
from tests.samples import ROOT, oracle

COLON = read_dataset(ROOT / "resources/colon.csv.xz", positive="normal")  # the class of WEKA's probabilities
FOLDS = PredefinedSplit(oracle("folds")["fold"])
PAIR = 1 / 880
TREES = {"J48": C45(), "J48N": C45(prune=False, laplace=True)}
EXACT = {"NB": NaiveBayes(), "IBkFixed": KNN()}


def held_out(learner, columns=slice(None)):
    return cross_val_predict(learner, COLON.X[:, columns], COLON.y, cv=FOLDS, method="predict_proba")[:, 1]


def subsets():
    probabilities = oracle("subset_probs").groupby("subset")
    for row in oracle("subsets").itertuples():
        yield [*map(int, row.features.split())], row.separable_folds, probabilities.get_group(row.subset)


@pytest.mark.parametrize("name", EXACT)
def test_probabilities_on_subsets(name):
    for columns, _, weka in subsets():
        assert_allclose(held_out(EXACT[name], columns), weka[name], atol=1e-9, rtol=0)


@pytest.mark.parametrize("name", EXACT | TREES)
def test_probabilities_on_all_features(name):
    assert_allclose(held_out((EXACT | TREES)[name]), oracle("difficulty_probs")[name], atol=1e-9, rtol=0)


@pytest.mark.parametrize("name", EXACT)
def test_the_whole_greedy_path(name):
    wrapper = GreedyWrapper(EXACT[name], cv=FOLDS).fit(COLON.X, COLON.y)
    path = oracle(f"path_{name}").query("step > 0 and accepted == 1")
    assert wrapper.order_.tolist() == path["feature"].tolist()
    assert [len(tied) + 1 for tied in wrapper.ties_] == path["tied"].tolist()
    assert_allclose(wrapper.merits_, path["merit"], atol=1e-12)


def test_logistic_where_weka_is_well_defined():
    for columns, n_separable, weka in subsets():
        found, X = held_out(Logistic(), columns), COLON.X[:, columns]
        if not n_separable:
            assert_allclose(found, weka["Logistic"], atol=1e-3)
        gap = auc(COLON.y, found) - auc(COLON.y, weka["Logistic"].to_numpy())
        assert abs(gap) <= (0.06 if n_separable else 2 * PAIR)
        fits = [(X[train], COLON.y[train]) for train, _ in FOLDS.split()]
        assert sum(Logistic().fit(*fit).score(*fit) == 1 for fit in fits) == n_separable


def test_logistic_shares_wekas_first_three_picks():
    wrapper = GreedyWrapper(Logistic(), cv=FOLDS, max_features=3).fit(COLON.X, COLON.y)
    path = oracle("path_Logistic")[1:4]
    assert wrapper.order_.tolist() == path["feature"].tolist()
    assert_allclose(wrapper.merits_[:2], path["merit"][:2], atol=2 * PAIR)


@pytest.mark.parametrize(("name", "pairs"), [("NB", 1), ("IBkFixed", 0), ("Logistic", 2)])
def test_kernels_give_wekas_merits_to_losing_candidates_too(name, pairs):
    race = (EXACT | {"Logistic": Logistic()})[name].race(COLON.X, COLON.y, list(FOLDS.split()))
    merits, features = oracle(f"merits_{name}"), np.arange(0, 2000, 7)
    for step in ("step1", "step2"):
        errors = [race.errors(np.arange(2000) == j, 10**6)[j] for j in features]
        found = [auc_from_errors(COLON.y, count) for count in errors]
        assert np.nanmax(np.abs(found - merits[step][features])) <= pairs * PAIR + 1e-12
        race.add(int(merits[step].idxmax()))


def test_trees_split_where_j48_does():
    texts = (ROOT / "tests/oracle/trees.txt").read_text().split("# ")[1:]
    fits = [
        tree.__sklearn_clone__().fit(COLON.X[train], COLON.y[train])
        for tree in TREES.values()
        for train, _ in FOLDS.split()
    ]
    for text, tree in zip(texts, fits, strict=True):
        weka = sorted((int(feature), float(cut)) for feature, cut in re.findall(r"g(\d+) <= ([\d.]+)", text))
        inner = tree.features_ >= 0
        assert_allclose(sorted(zip(tree.features_[inner], tree.thresholds_[inner], strict=True)), weka, atol=1e-6)


@pytest.mark.parametrize(("name", "learner", "spread"), [("MLP", MLP(), 0.07), ("SMO", PlattSVM(), 0.02)])
def test_auc_of_the_learners_with_our_own_solvers(name, learner, spread):
    weka = auc(COLON.y, oracle("difficulty_probs")[name].to_numpy())
    assert auc(COLON.y, held_out(learner)) == pytest.approx(weka, abs=spread)
