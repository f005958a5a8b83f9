"""The workloads. All use softmax cross-entropy, float32 and a fresh shuffle each epoch."""

from typing import NamedTuple

import numpy as np

from glassnet.data.pictures.idx import MNIST_FOLDER, read_split


class Workload(NamedTuple):
    hidden: tuple[int, ...]
    activation: str
    optimizer: str
    rate: float
    batch_size: int
    decay: float = 0.0
    convolutional: bool = False  # 5x5x16, pool, 3x3x32 and pool come before the hidden layers
    random_input: bool = False


WORKLOADS = {
    "small": Workload((16, 16), "sigmoid", "sgd", 0.3, 10),
    "wide": Workload((128,), "relu", "adam", 0.001, 128),
    "dense": Workload((128,), "relu", "adam", 0.001, 128, random_input=True),
    "conv": Workload((128,), "relu", "adam", 0.002, 64, decay=0.01, convolutional=True),
}


def examples(workload: Workload, split: str) -> tuple[np.ndarray, np.ndarray]:
    """Rows of 784 floats and their labels. Random rows have no zeros, and a rule to learn."""
    images, labels = read_split(MNIST_FOLDER, split)
    if workload.random_input:
        x = np.random.default_rng(len(labels)).standard_normal((len(labels), 784), np.float32)
        return x, x[:, :10].argmax(axis=1)
    return images.reshape(-1, 784) / np.float32(255), labels.astype(np.int64)
