"""`featsieve methods`."""


def methods() -> None:
    """List every selector, in a line each."""
    from featsieve.selectors.registry import METHODS

    width = max(map(len, METHODS))
    families = list(dict.fromkeys(method.family for method in METHODS.values()))
    for method in sorted(METHODS.values(), key=lambda method: families.index(method.family)):
        print(f"{method.name:{width}}  {method.takes:12}  {method.predicts:15}  {method.summary}")
