import doctest

import numpy as np
import pytest
import sklearn
from numpy.testing import assert_allclose
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_selection import RFE, RFECV, SelectKBest, SequentialFeatureSelector
from sklearn.model_selection import GroupKFold, cross_val_score, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import foldsift as fs
from foldsift.methods.building import fitted_copy
from foldsift.methods.learners import logistic_race, mlp, newton
from tests.samples import base

LEARNERS = [fs.KNN(), fs.Logistic(), fs.NaiveBayes(), fs.C45(), fs.MLP(), fs.PlattSVM(), fs.LinearSVM(), fs.Ridge()]
LEARNERS += [fs.LDA(), fs.SubsetVote(fs.Ensemble(), fs.NaiveBayes())]
SELECTORS = [fs.GreedyWrapper(learner) for learner in LEARNERS[:3]]
SELECTORS += [fs.SVMRFE(), fs.SVMRFE(n_features_to_select=2), fs.Multistart(), fs.Join(), fs.Ensemble()]
SELECTORS += [fs.TTest(), fs.Lasso(), fs.Consensus(n_subsamples=5), fs.Panel()]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("estimator", [*LEARNERS, *SELECTORS, fs.Prepare()], ids=repr)
def test_scikit_learn_accepts_it(estimator):
    results = check_estimator(estimator, on_fail=None)
    not_passed = {result["check_name"]: result["status"] for result in results if result["status"] != "passed"}
    assert not_passed.items() <= {"check_array_api_input": "skipped"}.items()  # it needs an environment variable
    assert len(results) > 40


@pytest.mark.parametrize("selector", SELECTORS, ids=repr)
def test_a_selector_works_in_a_pipeline(selector):
    scores = cross_val_score(make_pipeline(selector, fs.NaiveBayes()), *base(n=100), scoring="roc_auc")
    assert scores.mean() > 0.9


@pytest.mark.parametrize("name", [name for name in fs.__all__ if hasattr(getattr(fs, name), "fit")])
def test_its_example_runs(name):
    (example,) = [test for test in doctest.DocTestFinder().find(getattr(fs, name)) if test.examples]
    assert not doctest.DocTestRunner().run(example).failed


@pytest.mark.parametrize("learner", [fs.Logistic(), fs.LinearSVM(), fs.Ridge(), fs.PlattSVM(), fs.LDA()], ids=repr)
def test_a_linear_learner_has_its_coefficients(learner):
    X, y = base(p=6, shift=2)
    raw = X * np.arange(1, 7) + 50
    fitted = sklearn.clone(learner).fit(raw, y)
    assert_allclose((raw @ fitted.coef_.T + fitted.intercept_).ravel(), fitted.decision_function(raw), atol=1e-8)
    assert RFE(learner, n_features_to_select=1).fit(X, y).support_[1]


def test_an_empty_selection_in_a_pipeline_scores_one_half():
    pipeline = make_pipeline(fs.GreedyWrapper(fs.NaiveBayes()), fs.Ridge())
    folds = cross_validate(pipeline, *base(3, p=5, shift=0), scoring="roc_auc", return_estimator=True)
    is_empty = [not fitted[0].get_support().any() for fitted in folds["estimator"]]
    assert set(folds["test_score"][is_empty]) == {0.5}


def test_groups_reach_a_selector_in_a_pipeline(monkeypatch):
    seen, select = [], fs.TTest._select
    monkeypatch.setattr(fs.TTest, "_select", lambda *given: seen.append(given[3]) or select(*given))
    with sklearn.config_context(enable_metadata_routing=True):
        pipeline = make_pipeline(fs.TTest(), fs.Ridge())
        cross_val_score(pipeline, *base(), cv=GroupKFold(2), params={"groups": np.arange(40) // 4})
    assert [len(set(groups)) for groups in seen] == [5, 5]


@pytest.mark.parametrize("selector", [RFECV(fs.Ridge()), SequentialFeatureSelector(fs.Ridge(), cv=3)], ids=repr)
def test_a_foreign_selectors_inner_folds_keep_groups_whole(selector):
    groups = np.arange(40) % 10
    splits = fitted_copy(selector, *base(p=3), groups).cv
    assert len(splits) > 2
    assert not any(set(groups[train]) & set(groups[held_out]) for train, held_out in splits)


def test_a_vote_takes_a_foreign_selector():
    X, y = base()
    vote = fs.SubsetVote(SelectKBest(k=2), fs.Ridge()).fit(X, y, np.arange(40) % 10)
    assert_allclose(
        vote.decision_function(X), make_pipeline(SelectKBest(k=2), fs.Ridge()).fit(X, y).decision_function(X)
    )


def test_the_mlp_stops_on_whole_groups(monkeypatch):
    seen, real = [], mlp.run_epoch
    monkeypatch.setattr(mlp, "run_epoch", lambda *given: seen.append((given[0], given[3])) or real(*given))
    groups = np.arange(60) % 12
    fs.MLP().fit(base(n=12)[0][groups], groups % 2, groups)
    gram, n_validation = seen[0]
    assert n_validation == 10
    assert not set(gram.diagonal()[:10].round(9)) & set(gram.diagonal()[10:].round(9))


def test_nothing_falls_back_in_silence(monkeypatch):
    with pytest.warns(UserWarning, match="searched all the training samples"):
        fs.Consensus(n_subsamples=1, share=0.3).fit(*base(n=6))
    with pytest.warns(UserWarning, match="JOIN keeps the most frequent"):
        fs.Join(more_than=6).fit(*base())
    monkeypatch.setattr(newton, "MAX_ITERATIONS", 2)
    monkeypatch.setattr(logistic_race, "EXACT", logistic_race.EXACT._replace(most_steps=2))
    for estimator in (fs.Logistic(), fs.GreedyWrapper(fs.Logistic(), max_features=1)):
        with pytest.warns(ConvergenceWarning, match="limit of 2 Newton steps"):
            estimator.fit(*base())
