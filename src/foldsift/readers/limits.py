"""The largest input that is read."""

from foldsift.core.errors import InputError

MAX_SAMPLES, MAX_FEATURES, MAX_CELLS = 20_000, 1_000_000, 500_000_000
MAX_LINE, MAX_LINES, MAX_BYTES, MAX_TEXT_CELLS = 64 << 20, 3_000_000, 6 << 30, 40_000_000
MAX_VALUE = 1e100  # squares must not overflow
ROOM_FOR_NAMES = 1000  # rows or columns of a file that hold no values


def check_size(n_samples: int, n_features: int) -> None:
    if n_samples > MAX_SAMPLES or n_features > MAX_FEATURES or n_samples * n_features > MAX_CELLS:
        raise too_large(f"{n_samples:,} x {n_features:,} values")


def check_extent(n_rows: int, n_columns: int) -> None:
    """For a table whose orientation is not known yet."""
    short, long = sorted((n_rows, n_columns))
    if short > MAX_SAMPLES + ROOM_FOR_NAMES or long > MAX_LINES or short * long > 1.01 * MAX_CELLS:
        raise too_large(f"at least {n_rows:,} x {n_columns:,} cells")


def too_much_text() -> InputError:
    return too_large(f"over {MAX_BYTES >> 30} GB of text, {MAX_LINES:,} lines or {MAX_LINE >> 20} MB on one line")


def check_text_cells(count: int) -> None:
    if count > MAX_TEXT_CELLS:
        raise InputError("most of it is text, where numbers are needed. Check that this is the right file.")


def too_large(found: str) -> InputError:
    return InputError(
        f"it has {found}. The limits are {MAX_SAMPLES:,} samples, {MAX_FEATURES:,} features and "
        f"{MAX_CELLS:,} values. Check that this is the right file, or keep a part of it."
    )
