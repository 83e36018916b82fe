"""Seeds that follow from names."""

import hashlib
import json


def derive_seed(*names: object) -> int:
    """A seed that depends on these names and on nothing else."""
    return int.from_bytes(hashlib.sha256(json.dumps(names).encode()).digest()[:4], "big")
