"""One module a rule. Its `run` takes the output folder and plain values, and returns its record.

A record's key covers its job's module and what that imports, so each imports only what it uses.
"""
