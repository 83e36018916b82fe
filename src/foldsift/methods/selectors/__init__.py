"""One module a selector."""
