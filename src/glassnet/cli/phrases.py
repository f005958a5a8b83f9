"""Networks and scores in words."""

from glassnet.nn import Conv, Dense, MaxPool, Network


def describe_score(metric: str, score: float) -> str:
    return f"accuracy {score:.2%}" if metric == "accuracy" else f"R² {score:.3f}"


def describe_baseline(metric: str, score: float) -> str:
    guess = "commonest answer" if metric == "accuracy" else "mean"
    return f"Always guessing the {guess} would give {describe_score(metric, score)}."


def describe_network(network: Network) -> str:
    """Such as "784-16-16-10 (13,002 parameters)"."""
    parts = []
    for layer in network.layers:
        if isinstance(layer, Dense):
            parts.append(str(layer.neurons))
        elif isinstance(layer, Conv):
            parts.append(f"conv{layer.filters}")
        elif isinstance(layer, MaxPool):
            parts.append("pool")
    first = network.weighted[0]
    if isinstance(network.layers[first], Dense):
        parts.insert(0, str(len(network.weights[first])))
    return f"{'-'.join(parts)} ({network.parameters:,} parameters)"
