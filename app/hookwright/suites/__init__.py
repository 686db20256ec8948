"""Regression tests for hooks: `*.test.yaml` files, read, played and reported."""
