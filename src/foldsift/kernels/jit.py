"""How kernels are compiled, and where the machine code is kept."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
from llvmlite import binding

from foldsift.core.cache import cache_folder

CPU_FEATURES: str = (
    binding.get_host_cpu_features().flatten() if numba.config.CPU_FEATURES is None else numba.config.CPU_FEATURES
)

# Kernels allocate nothing, so they need no reference counting.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}


@cache
def kernel_cache() -> Path:
    """One folder for each kernel source and CPU.

    numba misses a change in a kernel called from another file, and two kinds of node that
    compile at once into one folder can give their different code the same file name.
    """
    source = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    target = f"{numba.__version__} {numba.config.CPU_NAME or binding.get_host_cpu_name()} {CPU_FEATURES}"
    name = hashlib.sha256(source + target.encode()).hexdigest()[:16]
    return cache_folder(f"kernels/{name}")


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    users_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(kernel_cache())
    try:
        return numba.njit(cache=True, nogil=True, **_OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = users_folder


def helper(function: Callable[..., Any]) -> Any:
    """Compile a function that only kernels call."""
    return numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function)


def inline(function: Callable[..., Any]) -> Any:
    """Compile a helper for inner loops into its callers."""
    return numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function)


def reordering(function: Callable[..., Any]) -> Any:
    """Compile a helper whose sums may be regrouped to vectorise. Equal inputs still give equal results."""
    return numba.njit(no_cpython_wrapper=True, fastmath={"reassoc", "contract"}, **_OPTIONS)(function)
