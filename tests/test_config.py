import pytest

from foldsift.config import load_config
from foldsift.errors import InputError

MINIMAL = {"datasets": {"a": {"path": "a.csv"}}}


def test_defaults_are_the_papers_protocol():
    config = load_config(MINIMAL)
    assert list(config.selectors) == ["greedy-knn", "greedy-logistic", "greedy-bayes"]
    assert list(config.learners) == ["knn", "logistic", "bayes"]
    assert (len(config.folds), config.selectors["greedy-knn"]["cv"], config["difficulty"]) == (20, 5, True)


def test_a_path_is_relative_to_the_file_that_gives_it(tmp_path):
    (tmp_path / "other").mkdir()
    (tmp_path / "first.yaml").write_text("datasets: {a: {path: a.csv}}")
    (tmp_path / "other/second.yaml").write_text("seed: 2")
    config = load_config(MINIMAL, [tmp_path / "first.yaml", tmp_path / "other/second.yaml"])
    assert config["datasets"]["a"]["path"] == str(tmp_path / "a.csv")


def test_a_mapping_names_a_method_and_gives_it_parameters():
    config = load_config(MINIMAL | {"learners": [{"name": "hard", "use": "svm-platt", "C": "1e5"}, "sklearn.svm.SVC"]})
    assert config.learners["hard"]["C"] == 1e5
    assert config.learners["SVC"] == {"use": "sklearn.svm.SVC"}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"lerners": []}, "unknown key 'lerners'. Did you mean 'learners'"),
        ({"datasets": {"a": {"pth": "x"}}}, "unknown key 'pth' in datasets.a. Did you mean 'path'"),
        ({"datasets": {"a": {"path": "x", "positive": True}}}, "put a name in quotes"),
        ({"datasets": {"Tables": {"path": "x"}}}, "cannot name a folder"),
        ({"datasets": {"../a": {"path": "x"}}}, "cannot name a folder"),
        ({"datasets": {}}, "Give each dataset a name"),
        ({"learners": ["bayse"]}, "Did you mean 'bayes'"),
        ({"learners": ["knn", "knn"]}, "twice"),
        ({"outer": {"folds": 1}}, "outer.folds"),
    ],
)
def test_a_bad_config_gets_one_message(change, message):
    with pytest.raises(InputError, match=message):
        load_config(MINIMAL | change)
