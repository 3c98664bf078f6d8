"""Methods that rank by a linear model's weights."""

from featsieve.selectors.registry.method import Method

METHODS: list[Method] = []
