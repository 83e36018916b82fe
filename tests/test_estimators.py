import pytest
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import foldsift as fs
from tests.samples import base

LEARNERS = [fs.KNN(), fs.Logistic(), fs.NaiveBayes(), fs.C45(), fs.MLP(), fs.PlattSVM(), fs.LinearSVM(), fs.Ridge()]
LEARNERS += [fs.SubsetVote(fs.Ensemble(), fs.NaiveBayes())]
SELECTORS = [fs.GreedyWrapper(learner) for learner in LEARNERS[:3]]
SELECTORS += [fs.SVMRFE(), fs.SVMRFE(n_features_to_select=2), fs.Multistart(), fs.Join(), fs.Ensemble()]
SELECTORS += [fs.TTest(), fs.Lasso(), fs.Consensus(n_subsamples=5)]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("estimator", LEARNERS + SELECTORS, ids=repr)
def test_scikit_learn_accepts_it(estimator):
    assert any(result["status"] == "passed" for result in check_estimator(estimator))


@pytest.mark.parametrize("selector", SELECTORS, ids=repr)
def test_a_selector_works_in_a_pipeline(selector):
    scores = cross_val_score(make_pipeline(selector, fs.NaiveBayes()), *base(n=100), scoring="roc_auc")
    assert scores.mean() > 0.9
