import pytest
import yaml

from foldsift.core.errors import InputError
from foldsift.jobs.config import load_config

MINIMAL = {"datasets": {"a": {"path": "a.csv"}}}


def test_defaults_are_the_papers_protocol():
    config = load_config(MINIMAL).design
    assert list(config.selectors) == ["greedy-knn", "greedy-logistic", "greedy-bayes"]
    assert list(config.learners) == ["knn", "logistic", "bayes"]
    assert (len(config.folds), config.selectors["greedy-knn"]["cv"], len(config.raters)) == (20, 5, 6)


def test_a_path_is_relative_to_the_file_that_gives_it(tmp_path):
    (tmp_path / "other").mkdir()
    (tmp_path / "first.yaml").write_text("datasets: {a: {path: a.csv}}")
    (tmp_path / "other/second.yaml").write_text("seed: 2")
    config = load_config(MINIMAL, [tmp_path / "first.yaml", tmp_path / "other/second.yaml"])
    assert config["datasets"]["a"]["path"] == str(tmp_path / "a.csv")


def test_a_mapping_names_a_method_and_gives_it_parameters():
    config = load_config(
        MINIMAL | {"learners": [{"name": "hard", "use": "svm-platt", "C": "1e5"}, "sklearn.svm.SVC"]}
    ).design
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


def test_an_import_error_inside_a_module_is_shown(tmp_path, monkeypatch):
    (tmp_path / "shelf").mkdir()
    (tmp_path / "shelf/__init__.py").touch()
    (tmp_path / "shelf/mine.py").write_text("import not_installed")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(InputError, match="No module named 'not_installed'"):
        load_config(MINIMAL | {"learners": ["shelf.mine.Mine"]})


def test_names_that_yaml_takes_for_something_else_stay_as_typed(tmp_path):
    (file := tmp_path / "study.yaml").write_text("datasets: {a: {path: a.csv, include: [NO, 007], positive: yes}}")
    source = load_config(yaml.safe_load(file.read_text()), [file])["datasets"]["a"]
    assert (source["include"], source["positive"]) == (["NO", "007"], "yes")
