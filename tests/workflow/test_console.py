import threading

from tqdm import tqdm

from foldsift.jobs import console


def test_progress_appears_at_least_once_a_minute_even_when_no_job_ends(monkeypatch):
    lines, waited = [], []
    shown = console.Console.__new__(console.Console)
    shown.bar, shown._stop = tqdm(total=2000, initial=3, delay=float("inf")), threading.Event()
    monkeypatch.setattr(console, "say", lines.append)
    monkeypatch.setattr(shown._stop, "wait", lambda seconds: waited.append(seconds) or sum(waited) > 300)
    shown._show_progress()
    assert len(lines) >= 5
    assert lines[0].startswith("3 of 2,000 jobs done")
