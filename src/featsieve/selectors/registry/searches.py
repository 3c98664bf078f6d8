"""Reducts, components and genetic searches, with the papers' combinations of them."""

from featsieve.selectors.registry.method import Method

METHODS: list[Method] = []
