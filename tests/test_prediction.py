import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from foldsift import InputError, predict, read_dataset
from foldsift.methods.registry import LEARNERS, SELECTORS
from foldsift.study.model import Model
from foldsift.study.procedure import Training
from foldsift.study.stats.calibration import Calibration
from tests.samples import ROOT, base_frame

MODELS, CUTOFF = ROOT / "tests/models", 0.3


def frozen(folder, frame, selector="ttest", learner=LEARNERS["ridge"], **options):
    """Returns the fitted model's own predictions."""
    frame.to_csv(folder / "train.csv", index=False)
    data = read_dataset(folder / "train.csv", **options)
    training = Training(data, np.arange(len(data.y)), 0)
    fitted = training.fit(learner, training.select(SELECTORS[selector]))
    about = {"label": None, "learner": "mine"}
    Model.freeze(training, fitted, Calibration(2, -1), CUTOFF, about).save(folder / "model.json")
    return fitted.predict(data.X)


def scored(folder, frame):
    frame.to_csv(folder / "new.csv", index=False)
    return predict(folder / "model.json", folder / "new.csv")


def intensities():
    frame = base_frame(shift=1.5).assign(g7=1.0)
    values = np.exp(frame.iloc[:, 2:]).round(4)
    return frame.iloc[:, :2].join(values.mask(np.random.default_rng(0).random(values.shape) < 0.05, 0).assign(g7=1.0))


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("selector", ["ttest", "ensemble", "all"])
def test_predict_reproduces_the_fitted_model(tmp_path, selector, learner):
    own = frozen(tmp_path, intensities(), selector, LEARNERS[learner], log=True, zero_is_missing=True)
    again = predict(tmp_path / "model.json", tmp_path / "train.csv")
    assert_array_equal(again.scores, own.scores)
    assert [name == "case" for name in again.classes] == (own.scores > CUTOFF).tolist()
    assert_allclose(again.probabilities, expit(2 * own.scores - 1))
    assert again.auc == pytest.approx(roc_auc_score(intensities()["class"] == "case", own.scores))


@pytest.mark.parametrize(
    "path", sorted(MODELS.glob("format-*/*.json")), ids=lambda path: f"{path.parent.name}-{path.stem}"
)
def test_models_of_every_released_format_give_their_scores(path):
    expected = pd.read_csv(path.parent / "scores.csv")[path.stem]
    assert_allclose(predict(path, path.parent / "table.csv").scores, expected, rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize("path", sorted(MODELS.glob("format-2/*.json")), ids=lambda path: path.stem)
def test_models_of_format_2_give_their_probabilities(path):
    expected = pd.read_csv(path.parent / "probabilities.csv")[path.stem]
    assert_allclose(predict(path, path.parent / "table.csv").probabilities, expected, rtol=1e-9)


def test_a_model_of_format_1_has_no_probability_and_its_learner_calls_the_class():
    found = predict(MODELS / "format-1/svm.json", MODELS / "format-1/table.csv")
    assert np.isnan(found.probabilities).all()
    assert found.classes == np.where(found.scores > 0, "control", "case").tolist()
    with pytest.raises(InputError, match="cannot recentre"):
        predict(MODELS / "format-1/svm.json", MODELS / "format-1/table.csv", recentre=True)


def test_features_are_matched_by_id(tmp_path):
    frame = base_frame()
    own = frozen(tmp_path, frame).scores
    unlabelled = frame.drop(columns="class")
    assert_array_equal(scored(tmp_path, frame.iloc[:, ::-1].assign(extra=1, note="text")).scores, own)
    assert_array_equal(scored(tmp_path, unlabelled.set_index("sample").T.reset_index()).scores, own)
    alone = scored(tmp_path, unlabelled[3:4].rename(columns=str.upper))
    assert (alone.samples, alone.scores.tolist(), alone.auc) == (["s3"], [own[3]], None)
    with pytest.raises(InputError, match="lacks 1 of the model's features: 'g1'"):
        scored(tmp_path, frame.rename(columns={"g1": "gene1"}))


def test_copies_of_a_repeated_id_are_never_confused(tmp_path):
    frame = base_frame().rename(columns={"g1": "TP53", "g20": "TP53"})
    own = frozen(tmp_path, frame).scores
    assert_array_equal(scored(tmp_path, frame.iloc[:, ::-1]).scores, own)
    for columns in (np.random.default_rng(0).permutation(32), np.arange(32) != 3):
        with pytest.raises(InputError, match="which copy of the repeated ID 'TP53'"):
            scored(tmp_path, frame.iloc[:, columns])


@pytest.mark.parametrize(
    ("change", "message"),
    [(('"format": 2', '"format": 99'), "newer"), (('"g1"', '"g2"'), "changed"), (("{", ""), "not a foldsift model")],
)
def test_a_bad_model_file_is_refused(tmp_path, change, message):
    frozen(tmp_path, base_frame())
    (tmp_path / "model.json").write_text((tmp_path / "model.json").read_text().replace(*change))
    with pytest.raises(InputError, match=message):
        scored(tmp_path, base_frame())


def test_a_foreign_learner_is_not_pickled(tmp_path):
    frozen(tmp_path, base_frame(), learner={"use": "sklearn.svm.SVC"})
    with pytest.raises(InputError, match="'mine' is not one of foldsift's learners"):
        scored(tmp_path, base_frame())
