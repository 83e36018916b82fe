"""Tables in the shapes that labs' tools write."""

import gzip

import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
from numpy.testing import assert_array_equal

from foldsift import InputError, read_dataset
from foldsift.readers.inspection import inspect_file
from foldsift.readers.options import Options
from tests.readers.test_formats import lines, series_matrix
from tests.samples import SHARED, needs_shared

X = np.random.default_rng(0).integers(100, 5000, (12, 20)) * 1.0
IDS, GENES, CLASSES = [f"S{i:02}" for i in range(1, 13)], [f"G{j}" for j in range(20)], ["case"] * 6 + ["control"] * 6
SHEET = lines([["sample", "class"], *zip(IDS, CLASSES, strict=True)], ",")


def tall(left, columns=IDS, right=None, separator="\t", top=""):
    """`left` and `right` are columns about the features, by title: a pattern with {} for the feature's number."""
    right = right or {}
    rows = [
        [
            *(cell.format(j) for cell in left.values()),
            *X[:, j].astype(int),
            *(cell.format(j) for cell in right.values()),
        ]
        for j in range(20)
    ]
    return top + lines([[*left, *columns, *right], *rows], separator)


def named(pattern):
    return [pattern.format(name) for name in IDS]


def several(*patterns):
    """The last pattern's columns hold the values, and the others sevens."""
    header = ["Accession", *(pattern.format(i, c) for pattern in patterns for i, c in zip(IDS, CLASSES, strict=True))]
    return lines([header, *([f"G{j}", *[7] * 12 * (len(patterns) - 1), *X[:, j]] for j in range(20))])


def long_table(header, row):
    return lines([header, *(row(IDS[i], GENES[j], X[i, j]) for j in range(20) for i in range(12))], ";")


def read(folder, text, sheet=SHEET, **options):
    (folder / "data.txt").write_text(text)
    (folder / "sheet.txt").write_text(sheet)
    return read_dataset(folder / "data.txt", **{"samples": folder / "sheet.txt"} | options)


def assert_is_clean(data, samples=IDS, features=GENES, groups=range(12)):
    assert_array_equal(data.X, X)
    assert (data.samples, data.features, data.groups.tolist()) == (samples, features, list(groups))
    assert (data.classes, data.y.tolist()) == (("control", "case"), [1] * 6 + [0] * 6)


COUNTERS = lines([[name, *range(900, 912)] for name in ("__no_feature", "__ambiguous")])
STAR = lines([[name, *X[:, 0] + 1] for name in ("N_unmapped", "N_multimapping", "N_noFeature", "N_ambiguous")])
PERSEUS_MARKS = "#!{Type}" + "E\t" * 12 + "N\tT\tT\n#!{N:BMI}" + "21.5\t" * 12 + "\t\t\n"
EXPORTS = {
    "featureCounts": tall(
        {"Geneid": "G{}", "Chr": "1;1", "Start": "1{}", "Strand": "+", "Length": "60{}"},
        named("run/{0}/{0}.sorted.bam"),
        top="# Program:featureCounts; Command: -a genes.gtf\n",
    ),
    "HTSeq": tall({"gene": "G{}"}) + COUNTERS,
    "STAR": tall({"gene": "G{}"}).replace("\n", "\n" + STAR, 1),
    "Salmon": tall({"gene_id": "G{}", "gene_name": "Sym{}"}),
    "DIA-NN": tall({"Protein.Group": "G{}", "Protein.Ids": "P{0};Q{0}", "Genes": "Sym{}"}, named("D:\\raw\\2024_{}.d")),
    "FragPipe": tall(
        {"Group": "50{}", "Protein": "sp|G{}|X", "Protein ID": "G{}", "Gene Names": "Sym{}", "Probability": "1.0"},
        named("{} Razor Intensity"),
    ),
    "Perseus": tall({}, right={"Peptides": "{}", "Gene names": "Sym{}", "Protein IDs": "G{}"}).replace(
        "\n", "\n" + PERSEUS_MARKS, 1
    ),
    "QIIME": tall({"#OTU ID": "G{}"}, top="# Constructed from biom file\n"),
    "Xena": tall({"sample": "G{}"}),
    "Olink": long_table(["SampleID", "OlinkID", "Assay", "LOD", "NPX"], lambda s, g, x: [s, f"O{g}", g, 1.5, x]),
}


@pytest.mark.parametrize("tool", EXPORTS)
def test_an_export_with_a_plain_sheet(tmp_path, tool):
    data = read(tmp_path, EXPORTS[tool])
    assert_is_clean(data)
    assert data.names == [f"Sym{j}" for j in range(20) if "Sym" in EXPORTS[tool]]


def test_mzmine_and_the_choice_of_feature_ids(tmp_path):
    left = {"row ID": "{}", "row m/z": "15{}.5", "row retention time": "1.2", "best ion": ""}
    text = tall(left, named("{}.mzML Peak area"), {"": ""}, ",")
    sheet = lines([["filename", "order", "class"], *zip(named("{}.mzML"), range(12), CLASSES, strict=True)])
    data = read(tmp_path, text, sheet)
    assert_is_clean(data, named("{}.mzML"), [str(j) for j in range(20)])
    assert data.feature_annotations["row m/z"][3] == "153.5"
    assert data.annotations["order"][3] == "3"
    assert read(tmp_path, text, sheet, id="row m/z").features[3] == "153.5"


def test_names_that_r_changed_and_longer_barcodes(tmp_path):
    ids = [f"{i}d-rep{i % 3}" for i in range(1, 13)]
    sheet = lines([["sample", "class"], *zip(ids, CLASSES, strict=True)])
    assert_is_clean(read(tmp_path, tall({"gene": "G{}"}, [f"X{name.replace('-', '.')}" for name in ids]), sheet), ids)
    short, whole = named("TCGA-AB-{}-01"), named("TCGA-AB-{}-01A-11R")
    for in_data, in_sheet in ((short, whole), (whole, short)):
        sheet = lines([["sample", "class"], *zip(in_sheet, CLASSES, strict=True)])
        assert_is_clean(read(tmp_path, tall({"gene": "G{}"}, in_data), sheet), in_sheet)


def test_cbioportal_with_its_clinical_file(tmp_path):
    ids, patients = [f"P{i // 2}-0{i % 2}" for i in range(12)], [f"P{i // 2}" for i in range(12)]
    comments = [["#Patient", "Sample", "Subtype"], ["#Who", "Tube", "Kind"], ["#STRING"] * 3, ["#1", 1, 1]]
    rows = [["PATIENT_ID", "SAMPLE_ID", "SUBTYPE"], *zip(patients, ids, CLASSES, strict=True), ["P9", "P9-00", "case"]]
    data = read(
        tmp_path, tall({"Hugo_Symbol": "G{}", "Entrez_Gene_Id": "90{}"}, ids), lines(comments + rows), label="SUBTYPE"
    )
    assert_is_clean(data, ids, groups=np.arange(12) // 2)
    assert "1 row(s) of the sheet have no data" in data.notes[0]


@pytest.mark.parametrize(
    ("patterns", "choices"),
    [
        (
            ("{} Spectral Count", "{} Intensity", "{} MaxLFQ Intensity"),
            ["Spectral Count", "Intensity", "MaxLFQ Intensity"],
        ),
        (
            ("Abundance: {}: Sample, {}", "Abundances (Normalized): {}: Sample, {}"),
            ["Abundance", "Abundances (Normalized)"],
        ),
    ],
    ids=["FragPipe", "Proteome Discoverer"],
)
def test_several_columns_for_each_sample_need_a_quantity(tmp_path, patterns, choices):
    with pytest.raises(InputError, match="several columns") as refusal:
        read(tmp_path, several(*patterns))
    assert ", ".join(map(repr, choices)) in str(refusal.value)
    assert_is_clean(read(tmp_path, several(*patterns), quantity=choices[-1]))
    assert (read(tmp_path, several(*patterns), quantity=choices[0]).X == 7).all()


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ([*IDS[:5], "SO6", *IDS[6:]], "only in the data: 'SO6'; only in the sheet: 'S06'"),
        ([*named("{}.bam")[:11], "S21.bam"], "only in the data: 'S21'; only in the sheet: 'S12'"),
        ([*named("{}_a")[:11], "S01_b"], "'S01_a', 'S01_b' all match one row"),
        ([f"Sample{i}_{name}_L001" for i, name in enumerate(IDS[::-1])], "none of its samples"),
        (named("x{}x"), "none of its samples is in the sheet"),
    ],
)
def test_a_doubtful_match_stops(tmp_path, columns, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, tall({"gene": "G{}"}, columns))


@pytest.mark.parametrize("options", [{}, {"samples": None}, {"samples": None, "group": "Run"}])
def test_any_other_long_table_says_so(tmp_path, options):
    text = long_table(
        ["Run", "Protein", "Score", "Area", "class"], lambda s, g, x: [s, g, x / 7, x, CLASSES[IDS.index(s)]]
    )
    with pytest.raises(InputError, match=r"long table.*--long"):
        read(tmp_path, text, **options)
    assert_is_clean(read(tmp_path, text + text.splitlines()[1], long=["Run", "Protein", "Area"], **options))
    with pytest.raises(InputError, match="'S01' has several values for 'G0'"):
        read(tmp_path, text + "S01;G0;1;1;case", long=["Run", "Protein", "Area"], **options)


@pytest.mark.parametrize(("top", "name"), [("^HEADER\n!Version\t1.2\n", "SomaScan"), ("a study\nNPX data\n", "Olink")])
def test_a_layout_that_is_not_read_is_named(tmp_path, top, name):
    with pytest.raises(InputError, match=name):
        read(tmp_path, top + EXPORTS["Xena"])


def test_a_sheets_row_numbers_are_not_its_ids(tmp_path):
    sheet = lines([["No", "sample", "class"], *zip(range(1, 13), IDS[::-1], CLASSES, strict=True)])
    with pytest.raises(InputError, match="none of its samples"):
        read(tmp_path, tall({"gene": "G{}"}, [f"Plasma{i}.mzML" for i in range(1, 13)]), sheet)


def test_biocrates(tmp_path):
    header = ["Plate bar code", "Sample bar code", "Sample identification", "class", "Measurement time", *GENES]
    about = [["Concentration", "", "", "", "Class", *["Lipids"] * 20], ["", "", "", "", "LOD", *[0.1] * 20]]
    rows = [["7 | 8", 5000 + 3 * i, IDS[i], CLASSES[i], "2020-01-01", *X[i]] for i in range(12)]
    assert_is_clean(read(tmp_path, lines([header, *about, *rows], ","), samples=None))


def wide(values=X, ids=IDS, classes=CLASSES, features=GENES):
    return pd.DataFrame(values, columns=features).assign(sample=ids, **{"class": classes})[
        ["sample", "class", *features]
    ]


@pytest.mark.parametrize(("word", "is_low"), [("<LOD", True), ("< 0.5", True), ("Filtered", True), ("ND", False)])
def test_words_for_a_missing_value(tmp_path, word, is_low):
    is_missing = (X < 700) | (np.arange(20) == 0) & (X < 4000)
    text = wide(np.where(is_missing, word, X)).to_csv(index=False)
    if not is_low:
        with pytest.raises(InputError, match="--missing 'ND'"):
            read(tmp_path, text)
    data = read(tmp_path, text, missing=["ND"])
    assert_array_equal(data.X, np.where(is_missing, np.nan, X))
    assert data.blanks_are_low == is_low


@pytest.mark.parametrize("encoding", ["utf-16", "windows-1252", "utf-8", "utf-8-sig"])
def test_accents(tmp_path, encoding):
    frame = wide(ids=named("Hôp{}"), classes=["Métastase"] * 6 + ["Témoin"] * 6)
    (tmp_path / "t.txt.gz").write_bytes(gzip.compress(frame.to_csv(index=False, sep="\t").encode(encoding)))
    data = read_dataset(tmp_path / "t.txt.gz")
    assert_array_equal(data.X, X)
    assert (data.samples[0], data.classes) == ("HôpS01", ("Témoin", "Métastase"))


def test_a_continuous_label_is_refused(tmp_path):
    with pytest.raises(InputError, match="Times and continuous outcomes are not supported"):
        read_dataset(wide(np.tile(X, (3, 1)), range(36), np.arange(36) * 1.5))


def test_rows_that_lost_their_trailing_blanks_and_samples_with_no_values(tmp_path):
    values = np.where((np.arange(20) > 16) & (np.arange(12) % 5 == 1)[:, None], np.nan, X)
    text = "".join(line.rstrip(",") + "\n" for line in wide(values).to_csv(index=False).splitlines())
    assert_array_equal(read(tmp_path, text).X, values)
    with pytest.raises(InputError, match="line 13 has 19 cells"):
        read(tmp_path, text[:-2])
    values[-2:] = np.nan
    assert_array_equal(read(tmp_path, wide(values).drop(columns="class").to_csv(index=False)).X, values)


@pytest.mark.parametrize(
    ("columns", "samples"),
    [
        ([f"LFQ intensity {name}" for name in "AB"], ["A", "B"]),
        (
            [f"Reporter intensity corrected {n}{plex}" for plex in ("", " a", " b") for n in "12"],
            ["1 a", "2 a", "1 b", "2 b"],
        ),
        ([f"Intensity{a}{b}" for b in ("", " x", " y") for a in ("", " L", " H")], ["L x", "H x", "L y", "H y"]),
    ],
    ids=["LFQ", "TMT", "SILAC"],
)
def test_maxquant_has_no_decoys_or_totals(tmp_path, columns, samples):
    rows = [
        [name, name, *X[j, : len(columns)], "+" * ("REV" in name)] for j, name in enumerate(["P1", "REV__P2", "P3"])
    ]
    (tmp_path / "t.txt").write_text(lines([["Protein IDs", "Majority protein IDs", *columns, "Decoy"], *rows]))
    assert inspect_file(tmp_path / "t.txt", Options())["ends"] == {"samples": samples, "features": ["P1", "P3"]}


def test_a_cls_file_says_how_it_was_read(tmp_path):
    (tmp_path / "t.gct").write_text("#1.2\n20\t12\n" + tall({"Name": "G{}", "Description": "Sym{}"}))
    (tmp_path / "t.cls").write_text("12 2 1\n# control case\n" + "1 " * 6 + "0 " * 6)
    data = read_dataset(tmp_path / "t.gct")
    assert_is_clean(data)
    assert "'case' begins with 'S01', 'control' begins with 'S07'" in data.notes[0]
    assert data.names[1] == "Sym1"


@pytest.mark.parametrize("row", ["{},{},{} % a note", "{} {} {}", "{}\t{}\t{}", "{},{},{},{{2}}", "\"{}\", {}, '{}'"])
def test_arff_as_weka_takes_it(tmp_path, row):
    header = "@relation r\n@attribute snp {0,1,2}\n@attribute g numeric\n@attribute class {control case}\n@data\n"
    (tmp_path / "t.arff").write_text(
        header + "".join(row.format(i // 6, X[i, 0], CLASSES[i]) + "\n" for i in range(12))
    )
    data = read_dataset(tmp_path / "t.arff")
    assert_array_equal(data.X, np.column_stack([np.arange(12) // 6, X[:, 0]]))
    assert (data.features, data.y.tolist()) == (["snp", "g"], [1] * 6 + [0] * 6)


def test_other_formats_quirks(tmp_path):
    (tmp_path / "t.names").write_text(
        "case, control.\nsite: a, b,\n  c.\n" + "".join(f"{g}: continuous.\n" for g in GENES)
    )
    (tmp_path / "t.data").write_text(lines([["c", *X[i], CLASSES[i]] for i in range(12)], ","))
    assert_is_clean(read_dataset(tmp_path / "t.data"), [f"#{i}" for i in range(1, 13)])
    scipy.io.savemat(
        tmp_path / "t.mat", {"X": X, "Y": scipy.sparse.csc_matrix(np.arange(12)[:, None] < 6, dtype=float)}
    )
    assert read_dataset(tmp_path / "t.mat").y.tolist() == [1] * 6 + [0] * 6
    (tmp_path / "geo.txt").write_text(series_matrix().replace("of RNA", "of\rRNA"), newline="")
    assert read_dataset(tmp_path / "geo.txt", label="status").X.shape == (6, 4)


@pytest.mark.parametrize("is_tall", [False, True])
@pytest.mark.parametrize("values", [X, X / 7], ids=["counts", "fractions"])
def test_short_names_are_features(is_tall, values):
    genes = ["NR", "NO", *GENES[2:9], "EFS", *GENES[10:19], "IDS"]
    for order in (genes, genes[::-1]):
        frame = wide(values, features=order).set_index("sample")
        data = read_dataset(frame.T if is_tall else frame)
        assert (data.features, data.samples) == (order, IDS)


def test_names_from_a_file(tmp_path):
    table = lines([["ID", "Gene title", "Gene symbol"], ["G1", "a", "A///B"], ["G0", "b", ""]])
    (tmp_path / "GPL1.annot").write_text(f"^Annotation\n#ID = a\n!platform_table_begin\n{table}!platform_table_end\n")
    assert read_dataset(wide(), names=tmp_path / "GPL1.annot").names == ["", "A;B", *[""] * 18]


def test_a_refusal_lists_every_problem(tmp_path):
    text = wide(ids=[*IDS[:11], "S21"]).drop(columns="class").to_csv(index=False).replace(str(X[3, 3]), "high")
    with pytest.raises(InputError, match=r"(?s)4 problems.*'high'.*'typo'.*'S21'.*'Dx'"):
        read(tmp_path, text, label="Dx", exclude=["typo"])
    assert len(read(tmp_path, text, missing=["high"], exclude=["S21"]).y) == 11


REAL = {
    "cbioportal/data_expression_median.txt": (
        {"samples": "data_clinical_samples.txt", "label": "SUBTYPE", "classes": ["basal-like", "Luminal A"]},
        (312, 6, 312, "CREB3L1", 1.4345),
    ),
    "fragpipe/combined_proteins.tsv": (
        {"samples": "metadata.xlsx", "label": "grouping1"},
        (20, 10, 20, "P02790", 2216637.5),
    ),
    "metaboanalyst/human_cachexia.csv": ({"label": "Muscle loss"}, (77, 63, 62, "1,6-Anhydro-beta-D-glucose", 40.85)),
    "metaphlan/merged_abundance_table.txt": ({"samples": "sheet.csv"}, (10, 325, 10, "k__Archaea", 0)),
    "mzmine/FeatureMatrix.csv": ({"samples": "MetaData.txt", "label": "Sample_Type"}, (13, 3726, 7, "834", 81619.78)),
    "perseus/matrix2.txt": ({"samples": "sheet.csv"}, (14, 11, 14, "A0A024R6I7", 9.39999961853027)),
    "qiime/feature-table.tsv": (
        {"samples": "sample-metadata.tsv", "label": "body-site", "positive": "gut"},
        (34, 770, 2, "33e2", 0),
    ),
    "biocrates/mutation_data_MxP_Quant_500_XL.xlsx": ({"label": "Sample Description"}, (18, 1019, 18, "C0", None)),
    "workbooks/Alzheimer.xlsx": (
        {"label": "_primary biochemical AD classification", "classes": ["biochemical AD", "biochemical control"]},
        (197, 1542, 197, "A0A024QZX5", 61673.89453125),
    ),
    "workbooks/MTBLS92.xlsx": (
        {"worksheet": "Data", "label": "Class", "classes": [0, 1]},
        (253, 138, 253, "M1", 0.72696),
    ),
}


@needs_shared
@pytest.mark.parametrize("name", REAL)
def test_real_exports(name, monkeypatch):
    options, (n, p, n_groups, first, value) = REAL[name]
    monkeypatch.chdir((SHARED / "data/exports" / name).parent)
    data = read_dataset(name.partition("/")[2], **options)
    assert (*data.X.shape, len(set(data.groups))) == (n, p, n_groups)
    assert data.features[0].startswith(first)
    assert value in (None, data.X[0, 0])
