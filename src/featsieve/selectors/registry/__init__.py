"""Every selector, as plain data. Importing this loads no numeric library."""

from featsieve.selectors.registry import combinations, filters, model_based, multivariate, searches
from featsieve.selectors.registry.method import Method

METHODS: dict[str, Method] = {
    method.name: method
    for module in (filters, multivariate, searches, model_based, combinations)
    for method in module.METHODS
}
