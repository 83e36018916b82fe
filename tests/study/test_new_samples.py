import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import brier_score_loss, recall_score, roc_auc_score

from foldsift import InputError, predict
from tests.samples import abundances, quick_study

NEW = abundances(1, n=100)
IS_CASE = (NEW["class"] == "case").to_numpy()


def converted(frame, function):
    return frame.iloc[:, :2].join(function(frame.iloc[:, 2:]))


def is_mostly_right(scored):
    is_right = np.array(scored.classes) == NEW["class"].to_numpy()
    return min(is_right[IS_CASE].mean(), is_right[~IS_CASE].mean()) > 0.8


@pytest.fixture(scope="module")
def model():
    return quick_study(abundances(), selectors=["panel-5"]).model


@pytest.fixture(scope="module")
def model_of_logs():
    return quick_study(converted(abundances(), np.log2), selectors=["panel-5"]).model


def test_nine_times_the_scale_changes_no_score(model):
    scored = predict(model, converted(NEW, lambda values: 9 * values))
    assert is_mostly_right(scored)
    assert_allclose(scored.scores, predict(model, NEW).scores, atol=1e-9)


def test_a_file_needs_only_the_panel_and_its_references(model):
    assert len(model.needed) <= 10
    assert_array_equal(predict(model, NEW[["sample", *model.needed]]).scores, predict(model, NEW).scores)
    with pytest.raises(InputError, match=f"lacks 1 .*{model.stored['references'][0]}"):
        predict(model, NEW.drop(columns=model.stored["references"][0]))


def test_logs_for_raw_values_stop_and_so_does_the_reverse(model, model_of_logs):
    with pytest.raises(InputError, match="seems to hold logs, but the model takes raw values"):
        predict(model, converted(NEW, np.log2))
    with pytest.raises(InputError, match="seems to hold raw values, but the model takes logs"):
        predict(model_of_logs, NEW)


@pytest.mark.parametrize(("offset", "side"), [(8, "above"), (-8, "below")])
def test_another_platform_stops_until_it_is_recentred(model_of_logs, offset, side):
    other = converted(NEW, lambda values: np.log2(values) + offset)
    with pytest.raises(InputError, match=f"lie {side} their training values.*--recentre"):
        predict(model_of_logs, other)
    scored = predict(model_of_logs, other, recentre=True)
    assert is_mostly_right(scored)
    assert_array_equal(predict(model_of_logs, other.drop(columns="class"), recentre=True).scores, scored.scores)
    with pytest.raises(InputError, match="whole cohort"):
        predict(model_of_logs, other[:4], recentre=True)


def test_recentring_takes_logs_for_raw_values(model):
    assert is_mostly_right(predict(model, converted(NEW, np.log2), recentre=True))


def test_a_sample_that_lacks_most_of_the_panel_gets_no_score_and_is_named(model):
    new, panel = NEW.copy(), model.stored["features"]
    new.loc[3, panel[:3]] = new.loc[4, panel[:2]] = new.loc[5, model.stored["references"]] = np.nan
    scored = predict(model, new)
    assert np.flatnonzero(np.isnan(scored.scores)).tolist() == [3, 5]
    assert np.flatnonzero(np.isnan(scored.probabilities)).tolist() == [3, 5]
    assert scored.classes[3] == scored.classes[5] == ""
    assert "1 sample(s) lack most of the panel, and got no score: 's1_3'." in scored.notes
    assert "1 sample(s) have no usable reference, and got no score: 's1_5'." in scored.notes
    assert "1 sample(s) have 2 missing value(s), which were filled as in training: 's1_4'." in scored.notes
    assert scored.performance["samples"] == 98


def test_zeros_do_not_pass_for_references_nor_one_logged_row_for_raw_values(model):
    with pytest.raises(InputError, match="is zero in most samples"):
        predict(model, NEW.assign(**{model.stored["references"][0]: 0}))
    new = converted(NEW, lambda values: 1.0 * values)
    new.iloc[2, 2:], new.iloc[6, 2:] = 0, new.iloc[6, 2:].astype(float) / 1e5
    assert np.flatnonzero(np.isnan(predict(model, new).scores)).tolist() == [2, 6]


def test_covariates_must_be_there_and_like_those_in_training():
    model = quick_study(abundances(clinical=True), {"covariates": ["age", "sex"]}, selectors=["panel-2"]).model
    with pytest.raises(InputError, match="'age'"):
        predict(model, NEW)
    new = abundances(1, clinical=True).assign(age=60.0)
    for name, changed in {"sex": new["sex"] + "ale", "age": 12 * new["age"]}.items():
        with pytest.raises(InputError, match=f"covariate '{name}' is .* in training"):
            predict(model, new.assign(**{name: changed}))
    new.loc[0, "sex"], new.loc[1, "age"], new.loc[2, "age"] = "other", 999, np.nan
    scored = predict(model, new)
    assert np.flatnonzero(np.isnan(scored.scores)).tolist() == [0, 1]
    assert "1 sample(s) lack 'age', which was filled as in training: 's1_2'." in scored.notes


def test_new_samples_get_the_specificity_asked_for():
    results = quick_study(abundances(n=300, shift=0.8), selectors=["panel-8"], signature={"specificity": 0.9})
    found = predict(results.model, abundances(1, n=2000, shift=0.8)).performance
    assert found["specificity"] == pytest.approx(0.9, abs=0.05)
    assert found["calibration_slope"] == pytest.approx(1, abs=0.25)


def test_validation_gives_predicts_figures_which_are_scikit_learns(model):
    found = quick_study(abundances(), selectors=["panel-5"], validation=NEW).tables["validation"].iloc[0]
    scored = predict(model, NEW)
    assert found.drop("dataset").to_dict() == scored.performance
    calls = np.array(scored.classes) == "case"
    expected = [roc_auc_score(IS_CASE, scored.scores), brier_score_loss(IS_CASE, scored.probabilities)]
    expected += [recall_score(IS_CASE, calls), recall_score(~IS_CASE, ~calls)]
    assert found[["auc", "brier", "sensitivity", "specificity"]].tolist() == pytest.approx(expected)


@pytest.mark.parametrize(("name", "scale"), [("s0_7", 1), ("renamed", 1), ("s0_7", 3), ("renamed", 3)])
def test_a_training_sample_in_the_validation_cohort_stops_it(name, scale):
    twin = converted(abundances()[7:8].assign(sample=name), lambda values: scale * values)
    with pytest.raises(InputError, match=f"1 of its samples are in the training data too: '{name} = s0_7'"):
        quick_study(abundances(), validation=pd.concat([NEW, twin], ignore_index=True))


def test_other_samples_under_the_same_names_are_no_overlap():
    cohort = NEW[:60].assign(sample=abundances()["sample"])
    assert quick_study(abundances(), selectors=["panel-5"], validation=cohort).tables["validation"]["auc"].item() > 0.9
