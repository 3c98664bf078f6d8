"""Filters, which score each feature alone, and the baselines."""

from featsieve.selectors.registry.method import Method

METHODS: list[Method] = []
