"""Nothing but measurements becomes a feature, and one patient's samples stay together."""

import lzma

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from foldsift import InputError, read_dataset
from tests.samples import SHARED, needs_shared

N, RNG = 40, np.random.default_rng(0)
Y = np.arange(N) >= 24
GENES = [f"{a}{b}{c}" for a in "BCDFG" for b in "HJKL" for c in ("X", "Z1", "Q")]
X = RNG.normal(8, 1, (N, len(GENES))).round(3)
COUNTS = RNG.poisson(np.exp(X - 3)) * 1.0
MONTHS = np.where(Y, 20, 100) + RNG.normal(0, 15, N).round(1)


def noise(values=X, ids=None):
    frame = pd.DataFrame(values, columns=GENES)
    frame.insert(0, "class", np.where(Y, "case", "control"))
    frame.insert(0, "sample", ids or [f"S{i}" for i in range(N)])
    return frame


ANYWHERE = {
    "X": np.arange(1, N + 1),
    "shuffled": RNG.permutation(N) + 500,
    "with gaps": np.cumsum(RNG.integers(1, 4, N)),
    "zzz": Y * 1,
    "other code": Y * 1.5 + 1,
    "os_months": MONTHS,
    "Follow-up time (days)": MONTHS * 30,
    "Age at diagnosis": RNG.integers(30, 80, N),
    "BMI": RNG.normal(25, 3, N),
    "sex": RNG.integers(1, 3, N),
    "T-stage": RNG.integers(1, 5, N),
    "Grade": RNG.integers(1, 4, N),
    "site": RNG.choice(["Oslo", "Bergen"], N),
}


@pytest.mark.parametrize("title", ANYWHERE)
@pytest.mark.parametrize("place", [2, 32, 62])
@pytest.mark.parametrize("values", [X, COUNTS], ids=["fractions", "counts"])
def test_what_is_never_a_feature(title, place, values):
    frame = noise(values)
    frame.insert(place, title, ANYWHERE[title])
    for layout in (frame, frame.set_index("sample").T):
        data = read_dataset(layout)
        assert_array_equal(data.X, values)
        assert data.features == GENES
        assert repr(title) in " ".join(data.notes)
    if title != "site":
        assert read_dataset(frame, include=[title]).features[place - 2] == title


def test_unknown_names_are_judged_by_content_and_place():
    odd = {"ecog": RNG.integers(0, 3, N), "tte": MONTHS}
    cut_off = {"note": "text", "psa": X[:, 0] + RNG.random(N), "crp": X[:, 1] + RNG.random(N)}
    frame = pd.concat([noise().iloc[:, :2].assign(**odd), noise().iloc[:, 2:].assign(**cut_off)], axis=1)
    data = read_dataset(frame)
    assert data.features == GENES
    assert data.annotations.keys() >= odd.keys() | cut_off.keys()


PAIRS = np.arange(N) // 2


@pytest.mark.parametrize(
    "title", ["patient_barcode", "case_id", "pt_id", "subjid", "mouse", "pair", "Family_ID", "Proband", "Tube owner"]
)
@pytest.mark.parametrize("kind", [str, int])
def test_a_sheets_column_groups_under_any_name(title, kind):
    patients = RNG.permutation(20)[PAIRS] * 7
    sheet = noise()[["sample", "class"]].assign(age=RNG.integers(40, 60, N), mmse=RNG.integers(10, 30, N))
    sheet[title] = [f"k{number}" for number in patients] if kind is str else patients
    assert_array_equal(read_dataset(noise().drop(columns="class"), samples=sheet[::-1]).groups, PAIRS)
    assert len(set(read_dataset(noise(), samples=sheet, group="none").groups)) == N


@pytest.mark.parametrize(
    ("pattern", "endings", "is_grouped"),
    [
        ("S{}_{}", "ab", True),
        ("P{}{}", "ab", True),
        ("P{}-rep{}.raw", "12", True),
        ("TCGA-A1-A{}X-{}-07", ("01A-11R", "11A-21R"), True),
        ("{1}_P{0}", ("Normal", "Tumor"), True),
        ("{1}1{0}", "NT", True),
        ("{1}_{0}", ("pre", "post"), True),
        ("{1}_{0}", ("ctrl", "case"), False),
        ("plate{1}_A{0}", "12", False),
    ],
)
def test_ids_with_a_shared_stem(pattern, endings, is_grouped):
    ids = [pattern.format(i // 2, endings[i % 2]) for i in range(N)]
    assert_array_equal(
        read_dataset(noise(ids=ids).assign(rack=[*"ABCDEFGH"] * 5 if is_grouped else "")).groups,
        PAIRS if is_grouped else np.arange(N),
    )


@pytest.mark.parametrize("copies", [2, 4])
def test_near_copies_share_a_group(copies):
    patient = np.arange(N) // copies
    assert_array_equal(read_dataset(noise(X[patient] + RNG.normal(0, 0.15, X.shape))).groups, patient)


def test_a_half_blank_patient_column_stops_and_unknown_is_no_patient():
    with pytest.raises(InputError, match="'patient' is blank for 20"):
        read_dataset(noise().assign(patient=[f"k{i}" * (i % 2) for i in range(N)]))
    assert len(set(read_dataset(noise().assign(patient=["unknown"] * 4 + [*range(36)])).groups)) == N


def test_a_few_levels_at_the_edge_of_counts_are_no_feature():
    assert read_dataset(noise(COUNTS).assign(qq=np.arange(N) % 3)).features == GENES


def test_two_small_classes_far_apart_are_not_two_groups():
    assert len(set(read_dataset(noise(X + 10 * Y[:, None])[18:30]).groups)) == 12


@pytest.mark.parametrize(
    "names",
    [
        "tumour/normal",
        "case/control",
        "1/0",
        "1/-1",
        "AD/Healthy donor",
        "Smoker/NonSmoker",
        "ER_pos/ER_neg",
        "+/-",
        "cancer/BPH",
        "Non-survivor/Survivor",
        "triple negative/normal",
        "metastasis/no_metastasis",
    ],
)
def test_the_disease_is_positive_whatever_the_counts(names):
    disease, control = names.split("/")
    for is_ill in (Y, ~Y):
        assert read_dataset(noise().assign(**{"class": np.where(is_ill, disease, control)})).positive == disease


@pytest.mark.parametrize("seed", range(60))
def test_any_layout_with_any_annotations_reads_back(tmp_path, seed):
    rng = np.random.default_rng(seed)
    values = np.where(rng.random(X.shape) < rng.choice([0, 0.05]), np.nan, X if rng.random() < 0.5 else COUNTS)
    frame, options = noise(values), {}
    for title in rng.choice(list(ANYWHERE), rng.integers(5), replace=False):
        frame.insert(rng.choice([1, len(frame.columns)]), title, ANYWHERE[title])
    if has_patients := rng.random() < 0.5:
        frame.insert(1, "donor", PAIRS + 1)
    if rng.random() < 0.5:
        frame[["sample", "class"]].sample(frac=1, random_state=seed).to_csv(tmp_path / "sheet.csv", index=False)
        frame, options = frame.drop(columns="class"), {"samples": tmp_path / "sheet.csv"}
        frame["sample"] = frame["sample"].map(rng.choice(["{}", "bam/{}.bam", "{} Area"]).format)
    if rng.random() < 0.5:
        frame = frame.set_index("sample").T.rename_axis("gene").reset_index()
        if rng.random() < 0.5:
            is_gene = frame["gene"].isin(GENES)
            frame.insert(
                rng.choice([1, N + 1]), "Length", np.where(is_gene, rng.integers(200, 900, len(frame)).astype(str), "")
            )
            frame.insert(1, "symbol", np.where(is_gene, "s" + frame["gene"], ""))
    text = frame.to_csv(index=False, sep=str(rng.choice([*",;\t"])), na_rep=str(rng.choice(["", "NA", "NaN"])))
    (tmp_path / "t.txt").write_text(str(rng.choice(["", "My study\n\n"])) + text, str(rng.choice(["utf-8", "utf-16"])))

    data = read_dataset(tmp_path / "t.txt", **options)
    assert_array_equal(data.X, values)
    assert (data.samples, data.features, data.y.tolist()) == (noise()["sample"].tolist(), GENES, Y.tolist())
    assert_array_equal(data.groups, PAIRS if has_patients else np.arange(N))


@needs_shared
@pytest.mark.parametrize("path", sorted(SHARED.glob("data/*/*.csv.xz")), ids=lambda path: path.name)
def test_real_tables_keep_their_features_and_are_seldom_grouped(path):
    with lzma.open(path, "rt") as file:
        header = file.readline().strip().split(",")
    data = read_dataset(path)
    assert len(data.features) == len(header) - 2 - ("group" in header)
    assert "group" in header or (np.bincount(data.groups)[data.groups] > 1).mean() <= 0.05
