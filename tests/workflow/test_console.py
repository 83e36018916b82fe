import logging
import threading

from foldsift.running import console


def test_progress_appears_at_least_once_a_minute_even_when_no_job_ends(monkeypatch):
    lines, waited = [], []
    shown = console.Console(lambda: None)
    shown.filter(logging.makeLogRecord({"event": "progress", "done": 3, "total": 2000, "levelno": logging.INFO}))
    monkeypatch.setattr(console, "say", lines.append)
    monkeypatch.setattr(threading.Event, "wait", lambda _, seconds: waited.append(seconds) or sum(waited) > 300)
    shown._show_progress()
    assert len(lines) >= 5
    assert lines[0].startswith("3 of 2,000 jobs done")
