import gzip
import hashlib
import html
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from foldsift import InputError, read_dataset
from foldsift.readers import downloads
from foldsift.readers.sources import resolve
from tests.readers.test_formats import SAMPLES, X, arff, assert_is_the_example, lines, series_matrix
from tests.samples import base_frame
from tests.workflow import harness

TABLE = base_frame().to_csv(index=False).encode()
MATRIX = gzip.compress(series_matrix().encode())


@pytest.fixture
def server(tmp_path, monkeypatch):
    """`replies[path]` lists (status, body, declared length); the last is repeated."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            queue = server.replies.get(self.path, [(404, b"", 0)])
            status, body, length, *headers = queue.pop(0) if len(queue) > 1 else queue[0]
            self.send_response(status)
            if length is not None:
                self.send_header("Content-Length", length)
            for header in headers:
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.replies, server.asked = f"http://127.0.0.1:{server.server_port}", {}, []
        for name in ("FOLDSIFT_GEO_URL", "FOLDSIFT_OPENML_URL"):
            monkeypatch.setenv(name, server.url)
        monkeypatch.setenv("FOLDSIFT_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(downloads, "FIRST_WAIT", 0)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def whole(body):
    return 200, body, len(body)


def test_retries_until_the_file_is_whole_and_then_uses_the_cache(server):
    server.replies["/t.csv"] = [(200, TABLE[:99], len(TABLE)), whole(b""), (503, b"", 0), whole(TABLE)]
    for _ in range(2):
        assert resolve({"url": f"{server.url}/t.csv"})["path"].read_bytes() == TABLE
    assert len(server.asked) == 4


@pytest.mark.parametrize(
    ("reply", "source", "message", "attempts"),
    [
        ((404, b"gone", 4), {}, "404", 1),
        (whole(b""), {}, "empty", 4),
        ((200, MATRIX[:-20], None), {}, "ended before", 4),
        (whole(MATRIX), {"sha256": "0" * 64}, "its sha256 is", 4),
        ((200, b"", 10**12), {}, "larger than", 1),
    ],
)
def test_a_bad_reply_leaves_no_file(server, tmp_path, reply, source, message, attempts):
    server.replies["/t.gz"] = [reply]
    with pytest.raises(InputError, match=message):
        resolve({"url": f"{server.url}/t.gz"} | source)
    assert len(server.asked) == attempts
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_geo_paths_and_platforms(server):
    server.replies["/geo/series/GSEnnn/GSE12/matrix/GSE12_series_matrix.txt.gz"] = [whole(MATRIX)]
    assert_is_the_example(read_dataset(**resolve({"geo": "gse12", "label": "status"})))

    folder, names = "/geo/series/GSE1nnn/GSE1456/matrix/", [f"GSE1456-GPL{n}_series_matrix.txt.gz" for n in (96, 97)]
    server.replies |= {folder: [whole(" ".join(names).encode())], folder + names[0]: [whole(MATRIX)]}
    with pytest.raises(InputError, match="'GSE1456-GPL96', 'GSE1456-GPL97'"):
        resolve({"geo": "GSE1456"})
    assert resolve({"geo": "GSE1456-GPL96"})["path"].read_bytes() == MATRIX
    with pytest.raises(InputError, match="no series matrix for GSE7"):
        resolve({"geo": "GSE7"})


def test_openml_gives_the_label_and_the_columns_to_ignore(server):
    body = arff().encode()
    about = {
        "url": f"{server.url}/data/v1/download/9/x",
        "md5_checksum": hashlib.md5(body).hexdigest(),
        "default_target_attribute": "the stage,d",
        "ignore_attribute": ["a"],
    }
    server.replies = {
        "/api/v1/json/data/5": [
            (412, b'{"error":{"code":"107"}}', None),
            whole(json.dumps({"data_set_description": about}).encode()),
        ],
        "/api/v1/json/data/6": [(412, b"{}", 2)],
        "/data/v1/download/9/x": [(200, body[:-40], None), whole(body)],
    }
    data = read_dataset(**resolve({"openml": 5}))
    assert (data.features, len(data.y)) == (["b", "c"], 6)
    with pytest.raises(InputError, match="412"):
        resolve({"openml": 6})


def test_the_workflow_downloads_in_a_rule_and_not_in_a_dry_run(server, tmp_path, monkeypatch):
    monkeypatch.setitem(harness.ENVIRONMENT, "FOLDSIFT_CACHE", str(tmp_path / "cache"))
    server.replies["/t.csv"] = [whole(TABLE)]
    source = {"url": f"{server.url}/t.csv", "sha256": hashlib.sha256(TABLE).hexdigest()}
    harness.write_study(tmp_path, datasets={"base": source})
    harness.run(tmp_path, "--dry-run")
    assert not server.asked
    harness.run(tmp_path)
    assert server.asked == ["/t.csv"]
    assert harness.table(tmp_path, "auc")["auc"].item() > 0.9

    before = harness.stamps(tmp_path)
    harness.run(tmp_path, "--forcerun", "fetch")
    assert harness.changed(tmp_path, before) == set(before)


def test_a_challenge_page_is_not_kept_and_retry_after_is_honoured(server, monkeypatch):
    waits = []
    monkeypatch.setattr("tenacity.nap.time.sleep", waits.append)
    server.replies["/t.csv"] = [
        whole(b"<!DOCTYPE html><p>Are you human?"),
        (429, b"", 0, ("Retry-After", "7")),
        whole(TABLE),
    ]
    assert resolve({"url": f"{server.url}/t.csv"})["path"].read_bytes() == TABLE
    assert waits == [0, 7]


@pytest.mark.parametrize(
    ("address", "headers"),
    [
        ("/get?format=file&file=t.csv.gz", []),
        ("/download/7", [("Content-Disposition", 'attachment; filename="t.csv.gz"')]),
        ("/t.csv.gz", [("Content-Encoding", "gzip")]),
    ],
)
def test_a_file_is_read_wherever_its_name_is(server, address, headers):
    server.replies[address] = [(*whole(gzip.compress(TABLE)), *headers)]
    for _ in range(2):
        assert read_dataset(**resolve({"url": server.url + address})).X.shape == (40, 30)
    assert len(server.asked) == 1


def test_geo_hiccups_pass_and_its_platform_gives_the_symbols(server):
    matrix = gzip.compress(
        series_matrix().replace("!Sample_status", '!Sample_platform_id\t"GPL1261"\n!Sample_status').encode()
    )
    symbols = b"^Annotation\n!platform_table_begin\nID\tGene symbol\nb\tTP53\nc\t\n!platform_table_end\n"
    server.replies = {
        "/geo/series/GSEnnn/GSE12/matrix/GSE12_series_matrix.txt.gz": [(403, b"", 0), (404, b"", 0), whole(matrix)],
        "/geo/platforms/GPL1nnn/GPL1261/annot/GPL1261.annot.gz": [whole(gzip.compress(symbols))],
    }
    assert read_dataset(**resolve({"geo": "GSE12", "label": "status"})).names == ["", "TP53", "", ""]


def test_an_rna_seq_series_gets_ncbis_counts(server):
    links = [
        f"/geo/download/?type=rnaseq_counts&file={name}"
        for name in ("GSE5_raw_counts_NCBI.tsv.gz", "Human.annot.tsv.gz")
    ]
    counts = lines([["GeneID", *SAMPLES], *([100 + 7 * j, *row] for j, row in enumerate(X.T))])
    server.replies = {
        "/geo/series/GSEnnn/GSE5/matrix/GSE5_series_matrix.txt.gz": [whole(gzip.compress(series_matrix([]).encode()))],
        "/geo/download/?acc=GSE5": [
            whole(("<html>" + "".join(f'<a href="{html.escape(link)}">' for link in links)).encode())
        ],
        links[0]: [whole(gzip.compress(counts.encode()))],
        links[1]: [whole(gzip.compress(b"GeneID\tSymbol\tDescription\n107\tTP53\ta\n100\tMYC\tb\n"))],
    }
    data = read_dataset(**resolve({"geo": "GSE5", "label": "status"}))
    assert_is_the_example(data, features=["100", "107", "114", "121"])
    assert data.names == ["MYC", "TP53", "", ""]
