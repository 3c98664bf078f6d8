"""Methods that weigh features against each other: neighbours and greedy criteria."""

from featsieve.selectors.registry.method import Method

METHODS: list[Method] = []
