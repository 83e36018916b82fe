"""Tables as people and spreadsheets save them."""

import datetime
import gzip
import lzma
import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from foldsift import InputError, read_dataset
from foldsift.readers.inspection import inspect_file
from foldsift.readers.options import Options
from foldsift.readers.text import grid
from tests.samples import base_frame

FRAME = base_frame(n=24, p=6).assign(g2=lambda frame: (frame["g2"] * 3000).round(2))
VALUES = FRAME.iloc[:, 2:].to_numpy()
TALL = FRAME.set_index("sample").T.rename_axis("gene").reset_index()
MATRIX, SHEET = TALL[1:], FRAME[["sample", "class"]]

SPELLINGS = {
    "tabs": lambda text: text.replace(",", "\t"),
    "semicolons": lambda text: text.replace(",", ";"),
    "pipes": lambda text: text.replace(",", "|"),
    "spaces": lambda text: text.replace(",", "  "),
    "padded": lambda text: text.replace(",", " , "),
    "decimal-commas": lambda text: text.replace(",", ";").replace(".", ","),
    "quoted-decimal-commas": lambda text: re.sub(r"(-?\d+)\.(\d+)", r'"\1,\2"', text),
    "thousands": lambda text: re.sub(r"(-?\d)(\d{3}\.\d+)", r'"\1,\2"', text),
    "all-quoted": lambda text: re.sub(r"([^,\n]+)", r'"\1"', text),
    "upper-case": str.upper,
    "one-label-capitalised": lambda text: text.replace("case", "Case.", 1),
    "crlf-bom": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "empty-rows": lambda text: "\n" + text.replace("\n", "\n,,\n\n"),
    "title": lambda text: "Serum study, plate 2\n\n" + text,
    "padded-title": lambda text: "Serum study" + "," * text.partition("\n")[0].count(",") + "\n" + text,
    "excel-hint": lambda text: "sep=;\n" + text.replace(",", ";"),
    "trailing-separators": lambda text: text.replace("\n", ",,\n"),
    "empty-margin": lambda text: re.sub(r"(?m)^(?=.)", ",", text),
    "footnote": lambda text: text + "Exported by the core facility\n",
}


def saved(folder, content, name="table.csv"):
    (folder / name).write_bytes((content if isinstance(content, str) else content.to_csv(index=False)).encode())
    return folder / name


def digest(path, **options):
    return inspect_file(path, Options(**options))["digest"]


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize("changed", ["wide", "tall", "matrix", "sheet"])
def test_every_spelling_gives_the_clean_files_digest(tmp_path, changed, spelling):
    texts = {
        name: frame.to_csv(index=False)
        for name, frame in {"wide": FRAME, "tall": TALL, "matrix": MATRIX, "sheet": SHEET}.items()
    }
    clean = digest(saved(tmp_path, FRAME, "clean.csv"))
    texts[changed] = SPELLINGS[spelling](texts[changed])
    paths = {name: saved(tmp_path, text, f"{name}.csv") for name, text in texts.items()}
    joined = changed in ("matrix", "sheet")
    assert (digest(paths["matrix"], samples=paths["sheet"]) if joined else digest(paths[changed])) == clean


def test_the_digest_follows_numbers_and_labels(tmp_path):
    frames = [FRAME, FRAME.assign(g0=FRAME["g0"] + 1e-6), FRAME.assign(**{"class": FRAME["class"][::-1].to_numpy()})]
    assert len({digest(saved(tmp_path, frame)) for frame in frames}) == 3


@pytest.mark.parametrize(
    "frame", [FRAME, TALL, TALL.iloc[:, [1, 0, *range(2, 25)]]], ids=["wide", "tall", "ids-second"]
)
def test_compressed_files_workbooks_and_many_chunks(tmp_path, frame, monkeypatch):
    monkeypatch.setattr(grid, "CHUNK_SIZE", 10)
    (tmp_path / "t.csv.GZ").write_bytes(gzip.compress(frame.to_csv(index=False).encode()))
    (tmp_path / "t.tsv.xz").write_bytes(lzma.compress(frame.to_csv(index=False, sep="\t").encode()))
    frame.to_excel(tmp_path / "t.xlsx", index=False, startrow=2, startcol=1)
    for path in tmp_path.iterdir():
        data = read_dataset(path)
        assert_array_equal(data.X, VALUES)
        assert (data.samples, data.features) == (FRAME["sample"].tolist(), list(FRAME.columns[2:]))


def test_numbers_are_read_to_the_last_bit(tmp_path):
    values = np.random.default_rng(0).normal(size=VALUES.shape) * 10.0 ** np.arange(-60, 60, 20)
    assert_array_equal(read_dataset(saved(tmp_path, SHEET.join(pd.DataFrame(values)))).X, values)


def test_a_comma_that_could_be_either_is_asked_about(tmp_path):
    path = saved(tmp_path, SHEET.assign(a=[f"{i % 7 + 1},234" for i in range(24)]))
    with pytest.raises(InputError, match="'1,234' could have a decimal mark"):
        read_dataset(path)
    assert (read_dataset(path, decimal=",").X[0, 0], read_dataset(path, decimal=".").X[0, 0]) == (1.234, 1234)


def test_a_point_is_asked_about_only_among_whole_hundreds(tmp_path):
    thousands = [f"{i % 7 + 1}.234" for i in range(24)]
    assert read_dataset(saved(tmp_path, SHEET.assign(a=thousands).to_csv(index=False, sep=";"))).X[0, 0] == 1.234
    with pytest.raises(InputError, match=r"'1\.234' could have a decimal mark"):
        read_dataset(saved(tmp_path, SHEET.assign(a=thousands, b=np.arange(24) % 5 + 700)))


def test_a_row_of_totals_is_no_sample(tmp_path):
    text = FRAME.to_csv(index=False) + "Total,," + ",".join(map(str, VALUES.sum(axis=0))) + "\n"
    assert_array_equal(read_dataset(saved(tmp_path, text)).X, VALUES)


def test_bars_and_semicolons_in_ids_are_not_separators(tmp_path):
    data = read_dataset(saved(tmp_path, TALL.replace(r"^g(\d)", r"TP\1|71;a", regex=True)))
    assert data.features[0] == "TP0|71;a"


def test_repeated_feature_ids_trace_to_their_rows(tmp_path):
    data = read_dataset(saved(tmp_path, TALL.replace({"g0": "TP53", "g3": "TP53", "g4": "TP53#2"})))
    assert [data.features[j] for j in (0, 3, 4)] == ["TP53", "TP53#2#", "TP53#2"]
    assert_array_equal(data.X, VALUES)


def test_ids_that_became_dates_are_listed_and_kept(tmp_path):
    TALL.replace({"g0": "7-Sep", "g1": "3-Mar", "g2": datetime.date(2020, 9, 2)}).to_excel(
        tmp_path / "t.xlsx", index=False
    )
    data = read_dataset(tmp_path / "t.xlsx")
    assert data.features[:3] == ["7-Sep", "3-Mar", "2020-09-02"]
    assert "'7-Sep', '3-Mar', '2020-09-02'" in " ".join(data.notes)


@pytest.mark.parametrize("matrix", [MATRIX, FRAME.drop(columns="class")], ids=["columns", "rows"])
def test_ids_stay_text_and_the_sheet_is_joined_by_them(tmp_path, matrix):
    ids = {"s0": "007", "s1": "07", "s2": "7"}
    path, sheet = saved(tmp_path, matrix.replace(ids).rename(columns=ids)), SHEET.replace(ids)[::-1]
    data = read_dataset(path, samples=saved(tmp_path, sheet, "sheet.csv"), positive="case")
    assert data.samples[:3] == ["007", "07", "7"]
    assert_array_equal(data.y, np.arange(24) % 2)

    other = saved(tmp_path, sheet.replace({"07": "s99"}), "sheet.csv")
    with pytest.raises(InputError, match="only in the data: '07'; only in the sheet: 's99'"):
        read_dataset(path, samples=other)
    assert len(read_dataset(path, samples=other, exclude=["07", "s99"]).y) == 23


def test_a_header_one_cell_short_is_rs(tmp_path):
    text = MATRIX.iloc[:, :7].to_csv(index=False, sep="\t").removeprefix("gene\t")
    data = read_dataset(saved(tmp_path, text), samples=saved(tmp_path, SHEET[:6], "sheet.csv"))
    assert_array_equal(data.X, VALUES[:6])


@pytest.mark.parametrize(
    "frame", [FRAME.assign(site="Oslo"), FRAME.assign(site="Oslo").T.reset_index()[1:].set_axis(TALL.columns, axis=1)]
)
def test_text_among_the_features_describes_the_samples(tmp_path, frame):
    assert read_dataset(saved(tmp_path, frame)).annotations["site"] == ["Oslo"] * 24
    assert read_dataset(saved(tmp_path, frame), exclude=["site", "G1"]).features == ["g0", "g2", "g3", "g4", "g5"]


@pytest.mark.parametrize("title", ["", "Unnamed: 0", "No.", "Patient ID", "batch", "Sample_ID", "my own counter"])
def test_a_numeric_identifier_never_becomes_a_feature(tmp_path, title):
    frame = FRAME.drop(columns="sample").assign(**{"class": np.arange(24) % 2})
    frame.insert(0, title, np.arange(101, 125))
    assert_array_equal(read_dataset(saved(tmp_path, frame)).X, VALUES)


def test_a_first_column_of_measurements_stays_a_feature(tmp_path):
    assert_array_equal(read_dataset(saved(tmp_path, FRAME[[*FRAME.columns[2:], "class"]])).X, VALUES)


def test_patients_and_identical_samples_share_a_group_by_default(tmp_path):
    frame = FRAME.assign(patient=np.arange(24) // 2)
    frame.iloc[5, 2:-1] = frame.iloc[0, 2:-1]
    data = read_dataset(saved(tmp_path, frame))
    assert data.groups[:8].tolist() == [0, 0, 1, 1, 0, 0, 2, 2]
    assert "s0 = s5" in " ".join(data.notes)
    assert len(set(read_dataset(tmp_path / "table.csv", exclude=["patient"]).groups)) == 23


def test_samples_on_another_scale_are_named(tmp_path):
    frame = base_frame()
    frame.iloc[[3, 9], 2:] *= 9
    assert re.search("2 sample.*'s3', 's9'", " ".join(read_dataset(saved(tmp_path, frame)).notes))


@pytest.mark.parametrize("zero_is_missing", [False, True])
def test_logs_of_intensities_with_zeros(tmp_path, zero_is_missing):
    values = np.where(np.arange(144).reshape(24, 6) % 5, 1e6 + VALUES, 0)
    data = read_dataset(saved(tmp_path, SHEET.join(pd.DataFrame(values))), log=True, zero_is_missing=zero_is_missing)
    assert_allclose(data.X, np.log2(np.where(values, values, np.nan) if zero_is_missing else values + 1))
    assert "29 values are zero" in " ".join(data.notes)


def test_more_than_two_classes(tmp_path):
    path = saved(tmp_path, FRAME.assign(**{"class": list("abc") * 8}))
    assert read_dataset(path, positive="B").classes == ("not b", "b")
    assert read_dataset(path, classes=["a", "c"]).describe()["classes"] == {"a": 8, "c": 8}
    with pytest.raises(InputError, match="3 classes: 'a', 'b', 'c'"):
        read_dataset(path)


def test_inspect_needs_no_labels_and_offers_some(tmp_path):
    facts = inspect_file(saved(tmp_path, FRAME.rename(columns={"class": "diagnosis"})), Options())
    assert (facts["samples"], facts["features"], facts["positive"]) == (24, 6, None)
    assert facts["label_candidates"] == {"diagnosis": {"control": 12, "case": 12}}


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "holds no table"),
        (FRAME.to_csv(index=False)[:-30], {}, "line 25 has"),
        (FRAME.to_csv(index=False).replace("s7,", '"s7,'), {}, "line 9 opens a quote"),
        (FRAME.replace({"s3": "s2"}), {}, "'s2' occur more than once"),
        (FRAME.replace({FRAME["g1"][0]: np.inf}), {}, "'inf' on line 2"),
        (FRAME.assign(**{"class": ["", *FRAME["class"][1:]]}), {}, "blank for 's0'"),
        (FRAME.replace({"s3": "class"}), {}, "both a column and a row"),
        (FRAME, {"log": True}, "negative value"),
        (FRAME, {"exclude": ["g77"]}, "'g77', but there is no such"),
        (FRAME, {"group": "ward"}, "no group column 'ward'"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_bad_input_names_the_file_and_the_cause(tmp_path, text, options, message):
    with pytest.raises(InputError, match=f"table.csv: .*{message}"):
        read_dataset(saved(tmp_path, text), **options)


def test_a_dataframe_is_read_as_its_file_would_be(tmp_path):
    frame = base_frame().assign(patient=np.arange(40) % 10)
    frame.loc[2, "g4"] = np.nan
    frame.to_csv(tmp_path / "table.csv", index=False)
    expected = read_dataset(tmp_path / "table.csv")
    for layout in (frame, frame.set_index("sample"), frame.set_index("sample").T, frame.convert_dtypes()):
        found = read_dataset(layout)
        assert np.array_equal(found.X, expected.X, equal_nan=True)
        assert (found.samples, found.features, found.classes) == (expected.samples, expected.features, expected.classes)
        assert (found.y.tolist(), found.groups.tolist()) == (expected.y.tolist(), expected.groups.tolist())
