"""What a study concludes where the truth is known."""

import numpy as np
import pandas as pd
import pytest

from foldsift import InputError, read_dataset, run_study
from foldsift.study import nested
from tests.samples import SHARED, abundances, base_frame, needs_shared, quick_study


def row(results):
    return results.tables["signatures"].iloc[0]


def counts(depth_in_cases):
    """No feature differs between the classes."""
    frame = abundances(n=44, p=300, shift=0)
    depth = np.where(frame["class"] == "case", depth_in_cases, 1)[:, None]
    drawn = np.random.default_rng(0).poisson(frame.iloc[:, 2:] * depth / 300)
    return frame.iloc[:, :2].join(pd.DataFrame(drawn, columns=frame.columns[2:]))


def two_sites(shift=0, agreement=0.8):
    """A third of the features tell the site, and the site mostly tells the class."""
    frame = base_frame(n=80, p=60, shift=shift)
    is_north = (frame["class"] == "case") == (np.arange(80) < 80 * agreement)
    frame.iloc[:, -20:] += 2.0 * is_north.to_numpy()[:, None]
    frame.insert(2, "site", np.where(is_north, "north", "south"))
    return frame


def test_a_feature_seen_only_in_cases_leads_the_signature():
    frame = abundances(shift=0, blanks=True)
    frame.loc[frame["class"] == "control", "g50"] = np.nan
    first = quick_study(frame.rename(columns={"g50": "ONOFF"})).signature.iloc[0]
    assert (first["feature"], first["direction"]) == ("ONOFF", "higher in case")
    assert (first["detected_negative"], first["detected_positive"]) == (0, 1)


def test_six_and_six_that_are_perfectly_separated_are_signal():
    frame = base_frame(n=12, shift=0)
    frame.iloc[1::2, 2:7] += 8
    assert row(quick_study(frame))[["verdict", "auc"]].tolist() == ["signal", 1]


@pytest.mark.parametrize("selector", ["all", {"use": "ttest", "size": 20}, "ensemble", "panel"], ids=str)
def test_max_features_caps_every_method(selector):
    results = quick_study(abundances(shift=0.8), selectors=[selector], signature={"max_features": 3})
    assert 1 <= len(results.signature) == len(results.model.stored["features"]) == row(results)["features"] <= 3


def test_the_signature_is_the_smallest_panel_that_does_as_well_or_the_size_asked_for():
    results = quick_study(base_frame(shift=6))
    assert results.tables["sizes"]["size"].tolist() == [1, 2, 3, 5, 8, 10, 15, 20, 30]
    assert results.signature["feature"].tolist() == ["g1"]
    assert len(quick_study(base_frame(shift=6), signature={"size": 7}).signature) == 7
    with pytest.raises(InputError, match="max_features"):
        quick_study(base_frame(), signature={"size": 7, "max_features": 5})


def test_a_study_that_selects_nothing_has_no_evidence():
    results = quick_study(
        base_frame(shift=0), selectors=[{"use": "sklearn.feature_selection.SelectFpr", "alpha": 1e-9}]
    )
    assert row(results)[["verdict", "auc", "features"]].tolist() == ["no evidence", 0.5, 0]


@pytest.mark.parametrize(("depth", "verdict"), [(1 / 3, "confounded"), (1, "no evidence")])
def test_depth_is_no_signal(depth, verdict):
    found = row(quick_study(counts(depth)))
    assert found["verdict"] == verdict
    assert ("total" in found["confounder"]) == (verdict == "confounded")


def test_two_sites_are_no_signal_unless_the_batch_is_ignored():
    results = quick_study(two_sites())
    assert row(results)["verdict"] == "no evidence"
    assert results.tables["batches"].iloc[:, 1:4].to_numpy().tolist() == [["north", 8, 32], ["south", 32, 8]]
    assert row(quick_study(two_sites(), batch="none"))["verdict"] == "signal"


def test_a_true_marker_is_found_among_those_of_the_site():
    results = quick_study(two_sites(shift=2.5))
    assert (row(results)["verdict"], results.signature["feature"][0]) == ("signal", "g1")


def test_batches_that_are_all_small_confound_nothing():
    results = quick_study(base_frame().assign(batch=[f"b{i // 2}" for i in range(40)]))
    assert row(results)["verdict"] == "signal"
    assert any("20 batches have under 4 samples" in note for note in results.data("data").notes)


@pytest.mark.parametrize("agreement", [1, 79 / 80], ids=["wholly", "but for one sample"])
def test_a_class_that_is_its_site_is_confounded(agreement):
    found = row(quick_study(two_sites(agreement=agreement)))
    assert found["verdict"] == "confounded"
    assert "'site'" in found["confounder"]


def test_a_studys_permutations_stay_within_batches(monkeypatch):
    seen, real = [], nested.run_folds
    monkeypatch.setattr(nested, "run_folds", lambda data, *rest: seen.append(data) or real(data, *rest))
    quick_study(two_sites(), selectors=["ttest"], permutations=4)
    assert len({data.y.tobytes() for data in seen}) == 5
    assert {tuple(np.bincount(data.batches, data.y)) for data in seen} == {(32, 8)}


@pytest.mark.parametrize("shift", [0, 3], ids=["echo", "marker"])
def test_only_a_true_marker_adds_to_a_covariate(shift):
    frame, rng = base_frame(n=120, shift=shift), np.random.default_rng(1)
    age = rng.normal(size=120) + 1.2 * (frame["class"] == "case").to_numpy()
    frame.iloc[:, -10:] += 2 * age[:, None]
    results = quick_study(frame.assign(age=60 + 8 * age), {"covariates": ["age"]})
    found = results.tables["baselines"].set_index("model")
    assert found.loc["clinical", "auc"] > 0.7
    assert (found.loc["clinical + signature", "gain_low"] > 0) == bool(shift)


@needs_shared
@pytest.mark.parametrize(
    ("name", "sheet", "verdicts"),
    [
        ("depth", None, {"confounded"}),
        ("depth_equal", None, {"no evidence"}),
        ("batch_matrix", "batch_sheet.csv", {"no evidence", "confounded"}),
        ("on-off", None, {"signal"}),
    ],
)
def test_artefacts_in_real_values(name, sheet, verdicts):
    folder = SHARED / "cases/artefacts"
    data = read_dataset(folder / f"{name}.csv", samples=sheet and folder / sheet)
    results = run_study(data, selectors=["panel"], learners=["lda"], difficulty=False, cores=1)
    assert row(results)["verdict"] in verdicts
    assert name != "on-off" or results.signature.loc[0, ["feature", "direction"]].tolist() == [
        "ONOFF",
        "higher in case",
    ]
