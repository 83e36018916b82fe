"""Whose files are in an output folder. foldsift replaces only those that it wrote for the same study."""

import hashlib
import json
import os
import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import BaseFileLock, FileLock, Timeout

from foldsift.core.errors import InputError, listing
from foldsift.core.files import checksum, write_file
from foldsift.report.figures import OF_A_DATASET

STATE, LEDGER, LOCK, SAVED_CONFIG = ".state", ".state/files.json", ".state/lock", "config.yaml"
ELSEWHERE = "or choose another folder with --out (in a config, output)"


class Folder:
    """The ledger lists the files that are foldsift's, and where the study came from.

    A file that people open is listed with its checksum, so that their edits are not lost either.
    """

    def __init__(self, root: Path) -> None:
        self.root, self.shown = root.absolute(), root
        self._claimed: list[str] = []
        self._lock: BaseFileLock | None = None
        self._load()

    def _load(self) -> None:
        ledger = self.root / LEDGER
        stored = json.loads(ledger.read_bytes()) if ledger.is_file() else self._ledger_from_content()
        self.origins: list[str] = stored["origins"]
        self.files: dict[str, str | None] = stored["files"]

    def lock(self) -> None:
        """It ends with the process, so none is ever left to clear."""
        try:
            (self.root / STATE).mkdir(parents=True, exist_ok=True)
            self._lock = FileLock(self.root / LOCK, thread_local=False)
            self._lock.acquire(blocking=False)
        except Timeout:
            raise InputError(f"Another run is writing to {self.shown}. Wait for it, {ELSEWHERE}.") from None
        except OSError as error:
            raise InputError(f"Cannot write to {self.shown} ({error.strerror}). Make room, {ELSEWHERE}.") from None
        self._load()

    def require_same_study(self, origins: Collection[str], data: Iterable[Path]) -> None:
        """Two runs are one study if they share a data file, a download or a config file."""
        if self._is_another_study(origins):
            if any(f"sha256:{checksum(path)}" in self.origins for path in data if path.exists()):
                return  # a folder without a ledger, which has been moved
            earlier = listing(dict.fromkeys(Path(name).name for name in self.origins if "sha256:" not in name), 3)
            raise InputError(
                f"{self.shown} holds the results of another study, from {earlier}. "
                f"Replace them with --overwrite (in a config, overwrite: true), {ELSEWHERE}."
            )

    def _is_another_study(self, origins: Collection[str]) -> bool:
        return bool(self.origins) and not {*self.origins, SAVED_CONFIG} & self._spellings(origins)

    def claim(self, names: Collection[str], inputs: Iterable[Path], overwrite: bool) -> None:
        """Take the files that a run may write or delete, unless one is the user's."""
        read = {os.path.relpath(path.resolve(), self.root.resolve()) for path in inputs}
        present = [name for name in names if os.path.lexists(self.root / name)]
        if foreign := [name for name in present if name not in self.files or name in read]:
            raise InputError(
                f"{self.shown} holds files of yours that the results would replace: {listing(foreign)}. "
                f"Move them, {ELSEWHERE}."
            )
        if not overwrite and (edited := [name for name in present if self.is_edited(name)]):
            advice = "run it with --configfile" if edited == [SAVED_CONFIG] else "move it first"
            raise InputError(
                f"A result in {self.shown} has been edited since foldsift wrote it: {listing(edited)}. To keep it, "
                f"{advice}, {ELSEWHERE}. To drop it, use --overwrite (in a config, overwrite: true)."
            )
        self._claimed = list(names)
        self.files |= dict.fromkeys(names)
        self._save()

    def enter_study(self, origins: Collection[str], datasets: Collection[str]) -> None:
        """The datasets of another study go, so that none of its models stands beside the new report."""
        if self._is_another_study(origins):
            others = {name.partition("/")[0] for name in self.files if name.endswith("/dataset.json")} - set(datasets)
            self.remove(tuple(f"{place}{name}/" for name in others for place in ("", "logs/")))
        self.origins = sorted(self._spellings(origins))
        self._save()

    def remove(self, starts: tuple[str, ...]) -> None:
        """Delete foldsift's files whose paths begin with one of these."""
        for name in self.files:
            if name.startswith(starts) and not self.is_edited(name):
                (self.root / name).unlink(missing_ok=True)

    def release(self) -> None:
        """Give up what was not written after all, and the empty logs that Snakemake makes for every job."""
        with suppress(OSError):  # after a full disk, the claim stands until the next run
            self._release()

    def _release(self) -> None:
        self._load()
        for name in self._claimed:
            path = self.root / name
            if name.endswith(".log") and path.is_file() and not path.stat().st_size:
                path.unlink()
            elif path.is_file() and (path.suffix not in (".json", ".npz", ".log") or path.name == "model.json"):
                self.files[name] = checksum(path)
        gone = {name for name in self.files if not os.path.lexists(self.root / name)}
        self.files = {name: found for name, found in self.files.items() if name not in gone}
        folders = {parent for folder in set(map(os.path.dirname, gone)) for parent in Path(folder, "_").parents[:-1]}
        for folder in sorted((self.root / folder for folder in folders), reverse=True):
            if folder.is_dir() and not folder.is_symlink() and not any(folder.iterdir()):
                folder.rmdir()
        self._save()

    def is_edited(self, name: str) -> bool:
        path = self.root / name
        return self.files[name] is not None and path.exists() and self.files[name] != checksum(path)

    def _spellings(self, origins: Iterable[str]) -> set[str]:
        """A path counts from the root of the file system and from this folder, since either may be moved."""
        paths = [origin for origin in origins if Path(origin).is_absolute()]
        return {*origins, *(os.path.relpath(path, self.root.resolve()) for path in paths)}

    def _save(self) -> None:
        write_file(self.root / LEDGER, json.dumps({"origins": self.origins, "files": self.files}))

    def _ledger_from_content(self) -> dict[str, Any]:
        """For a folder without a ledger: one from a release that kept none, or one that has lost `.state`."""

        def starts(name: str, pattern: bytes) -> bool:
            if not (self.root / name).is_file():
                return False
            with (self.root / name).open("rb") as file:
                return bool(re.match(pattern, file.read(200)))

        read = [path.parent.name for path in self.root.glob("*/dataset.json")]
        read = [name for name in read if starts(f"{name}/dataset.json", rb'\{"format": \d+, "(key|samples)"')]
        patterns = [rf"(logs/|figures/)?{re.escape(name)}/({_DATASET_FILES})" for name in read]
        folders, origins = [f"{place}{name}" for name in read for place in ("", "logs/", "figures/")], []
        if starts("provenance.json", rb'\{\s+"format": \d+,\s+"versions": \{\s+"foldsift"'):
            patterns, folders = [*patterns, _STUDY_FILES], [*folders, "tables"]
            provenance = json.loads((self.root / "provenance.json").read_bytes())
            sources = provenance["config"]["datasets"].values()
            origins = [str(source[key]) for source in sources for key in _ORIGINS if key in source]
            origins += [f"sha256:{found['path']}" for found in provenance["sha256"].values() if "path" in found]
        found = [*self.root.glob("*"), *self.root.glob("logs/*"), *self.root.glob("figures/*")]
        found += [path for folder in folders for path in (self.root / folder).rglob("*")]
        names = [path.relative_to(self.root).as_posix() for path in found]
        ours = re.compile("|".join([*patterns, r"logs/(check|tables|report)\.log" if read else "$^"]))
        files: dict[str, str | None] = dict.fromkeys(filter(ours.fullmatch, names))
        if starts(SAVED_CONFIG, b"# Written by foldsift run"):
            header, _, body = (self.root / SAVED_CONFIG).read_bytes().partition(b"\n")
            files[SAVED_CONFIG] = None if hashlib.sha256(body).hexdigest()[:8].encode() in header else "edited"
        return {"origins": sorted(self._spellings(origins)), "files": files}


_ORIGINS = ("path", "geo", "openml", "url")
_FIGURES = rf"({'|'.join(OF_A_DATASET)}|frequency|search|signature)\.(svg|pdf|tsv)"
_DATASET_FILES = (
    r"(splits|chains|selections|evaluations|difficulty|permutations)/.*\.(json|log)|"
    rf"(download|dataset|headline|quick_test|signature|model|validation)\.(json|log)|"
    rf"samples\.tsv|formula\.txt|preparations/.*\.(npz|log)|dataset\.npz|{_FIGURES}"
)
_STUDY_FILES = (
    r"report\.html|provenance\.json|figures/overall\.(svg|pdf|tsv)|tables/(auc|difficulty|headline|signatures|"
    r"stability|friedman|datasets|overall|by_difficulty|by_balance|methods|"
    r"sizes|baselines|batches|comparisons|cutoffs|validation)\.(tsv|md|tex)"
)
