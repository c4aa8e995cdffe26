"""A small neural network over named features, and the files that hold its weights."""

import json
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from extraction.arrays import Floats, Ints, expit

_BATCH = 4096


@dataclass(frozen=True)
class Network:
    """One hidden layer of rectified units."""

    features: list[str]
    hidden: Floats
    """Shape (features + 1, units); the last row is the bias."""
    output: Floats
    """Shape (units + 1,)."""

    def log_odds(self, features: Mapping[str, np.ndarray]) -> Floats:
        values = np.column_stack([features[name] for name in self.features])
        units = np.maximum(values @ self.hidden[:-1] + self.hidden[-1], 0)
        return np.asarray(units @ self.output[:-1] + self.output[-1])

    def probabilities(
        self, features: Mapping[str, np.ndarray], shared: Mapping[str, Floats], of: Ints
    ) -> Floats:
        """Item n has its own `features`, and those that are `shared` by record `of[n]`."""
        rows = dict(zip(self.features, self.hidden.astype(np.float32), strict=False))
        own, common = (np.array([rows[name] for name in names]) for names in (features, shared))
        bias = (np.column_stack(list(shared.values())) @ common + self.hidden[-1]).astype(np.float32)
        odds, output = np.empty(len(of)), self.output[:-1].astype(np.float32)
        for start in range(0, len(of), _BATCH):
            batch = slice(start, start + _BATCH)
            values = np.array([values[batch] for values in features.values()], np.float32)
            odds[batch] = np.maximum(values.T @ own + bias[of[batch]], 0) @ output
        return expit(odds + self.output[-1])


def read_networks(text: str) -> dict[str, Network]:
    return {
        name: Network(
            list(own["features"]), np.array([*own["features"].values(), own["bias"]]), np.array(own["output"])
        )
        for name, own in json.loads(text).items()
        if "features" in own
    }


def write_networks(networks: Mapping[str, Network], notes: Mapping[str, object]) -> str:
    """A line for each feature, so that a change can be read."""
    parts = [f"{json.dumps(name)}: {json.dumps(note)}" for name, note in notes.items()]
    for name, network in networks.items():
        *rows, bias = network.hidden.round(3).tolist()
        lines = ",\n".join(
            f"{json.dumps(own)}: {row}" for own, row in zip(network.features, rows, strict=True)
        )
        output = network.output.round(4).tolist()
        parts.append(f'"{name}": {{"features": {{\n{lines}}},\n"bias": {bias},\n"output": {output}}}')
    return "{" + ",\n".join(parts) + "}\n"
