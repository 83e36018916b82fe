"""Seeds that follow from the config's."""

import hashlib
import json


def derive_seed(seed: int, *purpose: object) -> int:
    """A seed that depends on these and on nothing else."""
    return int.from_bytes(hashlib.sha256(json.dumps([seed, *purpose]).encode()).digest()[:4], "big")
