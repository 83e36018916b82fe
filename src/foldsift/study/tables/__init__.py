"""One function a table, each from a `Results`."""
