import numpy as np
import pytest
from numpy.testing import assert_allclose

from foldsift import KNN, Ensemble, Join, Multistart, SubsetVote
from foldsift.methods.voting import Committee
from tests.samples import base

RUNS = [
    {"columns": [4, 1, 2], "errors": 1, "loss": 2.0, "size": 3},
    {"columns": [4, 1], "errors": 1, "loss": 2.0, "size": 2},
    {"columns": [4, 7], "errors": 2, "loss": 0.5, "size": 2},
    {"columns": [9], "errors": 1, "loss": 3.0, "size": 1},
]


class FirstColumn:
    """A learner whose decision value is its one feature."""

    def __sklearn_clone__(self):
        return self

    def fit(self, X, y):
        return self

    def decision_function(self, X):
        return X[:, 0]

    def predict(self, X):
        return (X[:, 0] > 0).astype(int)


@pytest.mark.parametrize(
    ("more_than", "kept", "fell_back"),
    [(0, [4, 1, 2, 7, 9], False), (1, [4, 1], False), (2, [4], False), (3, [4], True)],
)
def test_join_by_hand(more_than, kept, fell_back):
    join = Join(more_than)
    assert join.combine(RUNS)[0].tolist() == kept
    assert join.trace()["fell_back"] is fell_back


def test_an_empty_join_keeps_all_of_the_most_frequent():
    assert Join().combine(RUNS[2:])[0].tolist() == [4, 7, 9]


def test_multistart_takes_errors_then_loss_then_size():
    assert Multistart().combine(RUNS)[0].tolist() == [4, 1]


def test_a_vote_by_hand():
    decisions = np.array([[0.1, 0.1, 0.1, -90], [3, 1, -1, -1], [1, 1, -1, -3], [90, -1, -1, -1], [1, 1, -1, -1]])
    subsets = Ensemble().combine([{"columns": [column]} for column in range(4)])
    scores, _, is_positive = Committee.fit(FirstColumn(), subsets, decisions, np.arange(5) % 2).predict(decisions)
    assert is_positive.tolist() == [True, True, False, False, False]
    assert scores.argsort()[::-1].tolist() == [0, 1, 4, 2, 3]
    assert_allclose(scores, [0.75, 0.5, 0.5, 0.25, 0.5], atol=0.124)


def test_an_ensemble_votes_with_any_learner():
    X, y = base(n=80)
    vote = SubsetVote(Ensemble(), KNN()).fit(X[:60], y[:60])
    members = [KNN().fit(X[:60, subset], y[:60]).predict(X[60:, subset]) for subset in vote.selector_.subsets_]
    assert len(members) == 6
    assert_allclose(vote.decision_function(X[60:]) + 0.5, np.mean(members, axis=0), atol=1 / 13)
