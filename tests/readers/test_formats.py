import gzip
from collections import Counter

import h5py
import numpy as np
import openpyxl
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
from numpy.testing import assert_array_equal

from foldsift import InputError, read_dataset
from foldsift.readers import labels, limits
from foldsift.readers.load import read_table
from foldsift.readers.options import Options
from tests.samples import SHARED, needs_shared

X = np.arange(24.0).reshape(6, 4) ** 2 + 0.5
SAMPLES, FEATURES, CLASSES = [f"GSM{i}" for i in range(6)], list("abcd"), ["early stage", "late stage"] * 3
FORMATS = SHARED / "data/formats"
MIRNA = {"samples": FORMATS / "miRNAmetadata.txt", "label": "TN"}
OPTIONS = {
    "GSE19161_series_matrix.txt.gz": {"label": "event indicator"},
    "miGCM_expressed.gct": {"samples": FORMATS / "miGCM_218.mal.slice.cls"},
    "test_p100.gct": {"label": "pert_type"},
    "lung_subset1.arff": {},
    "prostate_outcome.data": {},
    "colon.mat": {},
    "miRNAdata.txt": MIRNA,
    "miRNAdata.xlsx": MIRNA,
    "proteinGroups.txt": {},
    "Control daf-0181.csv": {},
    "10x_pbmc68k_reduced.h5ad": {"label": "bulk_labels"},
}


def lines(rows, separator="\t"):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def written(path, text):
    path.write_bytes(text.encode("latin-1"))
    return path


def assert_is_the_example(data, classes=CLASSES, features=FEATURES):
    assert_array_equal(data.X, X)
    assert ([data.classes[code] for code in data.y], data.features) == (classes, features)


def series_matrix(body=None, end="!series_matrix_table_end\n"):
    status = [f'"status: {name}"' for name in CLASSES]
    return lines([
        ["!Series_title", '"A series"'],
        ["!Sample_geo_accession", *SAMPLES],
        ["!Sample_status", *['"Public"'] * 6],
        ["!Sample_extract_protocol_ch1", *['"5 \xb5g of RNA"'] * 6],
        ["!Sample_characteristics_ch1", *['"age: 60"'] * 4, *status[4:]],
        ["!Sample_characteristics_ch1", *status[:4], '""', '""'],
        ["!series_matrix_table_begin"],
        ['"ID_REF"', *(f'"{sample}"' for sample in SAMPLES)],
        *([[f'"{name}"', *row] for name, row in zip(FEATURES, X.T, strict=True)] if body is None else body),
    ]) + end  # fmt: skip


def arff():
    header = ["% a comment", "@RELATION r", *(f"@attribute {name} numeric" for name in FEATURES)]
    header += ["@attribute 'the stage' {'early stage', 'late stage'}", "@data"]
    return "\n".join(header) + "\n" + lines([[*row, f"'{name}'"] for row, name in zip(X, CLASSES, strict=True)], ",")


def gct(size="4\t6"):
    rows = [[name, "na", *row] for name, row in zip(FEATURES, X.T, strict=True)]
    return lines([["#1.2"], [size], ["Name", "Description", *SAMPLES], *rows])


@needs_shared
@pytest.mark.parametrize("name", OPTIONS)
def test_real_files(name):
    expected = pd.read_csv(FORMATS / "EXPECTED.tsv", sep="\t", index_col="file", keep_default_na=False).loc[name]
    options = Options(**OPTIONS[name])
    table = read_table(FORMATS / name, options)
    assert table.X.shape == (expected["samples"], expected["features"])
    counts = Counter(labels.annotation(table, options.label or table.label) or ())
    assert {f"{label}={count}" for label, count in counts.items()} == set(
        filter(None, expected["class_counts"].split(";"))
    )
    spot = table.X[table.samples.index(expected["spot_sample"]), table.features.index(expected["spot_feature"])]
    assert spot == pytest.approx(expected["spot_value"], rel=1e-7)


def test_geo_fields_are_matched_by_key_and_latin_1_does_no_harm(tmp_path):
    assert_is_the_example(read_dataset(written(tmp_path / "m.txt", series_matrix()), label="status"))


def test_geo_sample_that_starts_with_blanks(tmp_path):
    body = [[f"p{i}", *range(i, i + 5), "" if i < 1200 else i / 2] for i in range(1500)]
    data = read_dataset(written(tmp_path / "m.txt", series_matrix(body)), label="status")
    assert_array_equal(data.X[5], np.r_[np.full(1200, np.nan), np.arange(1200, 1500) / 2])


@pytest.mark.parametrize("codes", ["0 1 0 1 0 1", "early late early late early late", "1 2 1 2 1 2"])
def test_gct_with_the_cls_beside_it(tmp_path, codes):
    written(tmp_path / "t.cls", f"6 2 1\n# early late\n{codes}\n")
    assert_is_the_example(read_dataset(written(tmp_path / "t.gct", gct())), ["early", "late"] * 3)


def test_gct_1_3(tmp_path):
    rows = [[name, 7, 8, *row] for name, row in zip(FEATURES, X.T, strict=True)]
    text = lines([["#1.3"], [4, 6, 2, 1], ["id", "gene", "locus", *SAMPLES], ["class", "na", "na", *CLASSES], *rows])
    assert_is_the_example(read_dataset(written(tmp_path / "t.gct", text)))


def test_arff_with_quoted_classes(tmp_path):
    assert_is_the_example(read_dataset(written(tmp_path / "t.arff", arff())))


def test_c45(tmp_path):
    written(
        tmp_path / "t.names", "early stage, late stage. | classes\n" + "".join(f"{f}: continuous.\n" for f in FEATURES)
    )
    written(tmp_path / "t.data", lines([[*row, f"{name}."] for row, name in zip(X, CLASSES, strict=True)], ", "))
    for name in ("t.data", "t.names"):
        assert_is_the_example(read_dataset(tmp_path / name))


@pytest.mark.parametrize("matrix", [X, X.T, scipy.sparse.csc_matrix(X)], ids=["rows", "columns", "sparse"])
def test_matlab(tmp_path, matrix):
    scipy.io.savemat(
        tmp_path / "t.mat", {"data": matrix, "Y": np.array(CLASSES, object), "genes": np.array(FEATURES, object)}
    )
    assert_is_the_example(read_dataset(tmp_path / "t.mat"))


def test_h5ad_with_a_sparse_matrix(tmp_path):
    with h5py.File(tmp_path / "t.h5ad", "w") as file:
        for part in ("data", "indices", "indptr"):
            file[f"X/{part}"] = getattr(scipy.sparse.csc_matrix(X), part)
        file["X"].attrs.update({"shape": X.shape, "encoding-type": "csc_matrix"})
        file.update({"obs/_index": SAMPLES, "var/_index": FEATURES})
        file.update({"obs/class/codes": [0, 1] * 3, "obs/class/categories": CLASSES[:2]})
        file["obs"].attrs.update({"_index": "_index", "column-order": ["class"]})
        file["var"].attrs.update({"_index": "_index", "column-order": []})
    assert_is_the_example(read_dataset(tmp_path / "t.h5ad"))


def test_maxquant_drops_flagged_rows_and_takes_zero_as_missing(tmp_path):
    header = ["Protein IDs", "Majority protein IDs", "Intensity A", "LFQ intensity A", "LFQ intensity B", "Reverse"]
    text = lines([header, ["P1;P2", "P1", 9, 10, 0, ""], ["REV_3", "REV_3", 9, 1, 2, "+"], ["P4", "P4", 9, 30, 40, ""]])
    table = read_table(written(tmp_path / "proteinGroups.txt", text), Options())
    assert_array_equal(table.X, [[10, 30], [np.nan, 40]])
    assert (table.samples, table.features) == (["A", "B"], ["P1;P2", "P4"])
    assert "Reverse 1" in str(table.set_aside)


def test_a_folder_of_spectra(tmp_path):
    masses = ["-7.8e-005", "1.5", "2.5", "4"]
    for i, row in enumerate(X):
        folder = tmp_path / ("Cancer/Stage I" if i < 3 else "Control")
        folder.mkdir(parents=True, exist_ok=True)
        last = written(
            folder / f"Serum daf-{i}.csv", lines([["M/Z", "Intensity"], *zip(masses, row, strict=True)], ",")
        )
    written(tmp_path / "README.txt", "Not a spectrum")
    data = read_dataset(tmp_path)
    assert_is_the_example(data, ["Cancer"] * 3 + ["Control"] * 3, masses)
    assert data.samples[0] == "daf-0"
    written(last, last.read_text().replace("2.5,", "3.2,"))
    with pytest.raises(InputError, match=r"daf-5\.csv: its m/z values are not those"):
        read_dataset(tmp_path)


def test_two_worksheets_are_asked_about(tmp_path):
    with pd.ExcelWriter(tmp_path / "t.xlsx") as book:
        for name, factor in (("raw", 2), ("scaled", 1)):
            pd.DataFrame(X * factor, columns=FEATURES).assign(**{"class": CLASSES}).to_excel(book, sheet_name=name)
    with pytest.raises(InputError, match="'raw', 'scaled'"):
        read_dataset(tmp_path / "t.xlsx")
    assert_is_the_example(read_dataset(tmp_path / "t.xlsx", worksheet="scaled"))


BAD_FILES = {
    "empty.txt": (series_matrix([]), "no values, as is usual for RNA-seq.*supplementary"),
    "cut.txt": (series_matrix(end=""), "cut short"),
    "few.gct": (gct("10\t6"), "declares 10 features x 6 samples, but it holds 4 x 6"),
    "short.gct": (gct().replace("\t441.5", ""), "line 5 has 7 cells"),
    "lying.gct": (gct("999999999\t6"), "The limits are"),
    "undeclared.arff": (arff().replace("529.5,'late", "529.5,'mid"), "'mid stage' on line 14"),
    "alone.data": ("1,2,a\n", "needs a .names file"),
    **{f"text.{kind}": ("not what it says", "damaged") for kind in ("xlsx", "mat", "h5ad", "csv.gz", "csv.xz")},
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_gets_one_message(tmp_path, name):
    with pytest.raises(InputError, match=f"{name}: .*{BAD_FILES[name][1]}"):
        read_dataset(written(tmp_path / name, BAD_FILES[name][0]))


@pytest.mark.parametrize("endless", [b"1", b"\n", b"s,a,1\n"], ids=["line", "blank-lines", "rows"])
def test_a_file_that_inflates_without_end_is_refused(tmp_path, endless):
    megabyte = gzip.compress(endless * (2**20 // len(endless)))
    (tmp_path / "t.csv.gz").write_bytes(gzip.compress(b"sample,class,g\n") + megabyte * 20_000)
    with pytest.raises(InputError, match="The limits are"):
        read_dataset(tmp_path / "t.csv.gz")


def test_small_files_that_declare_huge_tables_are_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(tmp_path / "t.xlsx")
    with h5py.File(tmp_path / "t.h5ad", "w") as file:
        for name in ("X", "obs", "var"):
            file.create_dataset(name, (limits.MAX_SAMPLES, limits.MAX_FEATURES), "f4", chunks=True)
    for path in tmp_path.iterdir():
        with pytest.raises(InputError, match="The limits are"):
            read_dataset(path)
