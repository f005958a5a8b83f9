"""Write the files in `files/` as other tools export them: make_files.py torch|keras|sklearn.

It needs torch with onnxscript and safetensors, tensorflow with tf2onnx, or skl2onnx, which the
tests do not. Beside each ONNX file, the tests need nothing: onnxruntime gives the answers.
"""

import functools
import sys
import warnings
from pathlib import Path

import numpy as np

FOLDER = Path(__file__).parent / "files"


def from_torch():
    import torch
    from safetensors.torch import save_file
    from torch import nn

    class Mnist(nn.Module):
        """In the manner of PyTorch's own example."""

        def __init__(self):
            super().__init__()
            self.conv, self.fc = nn.Conv2d(1, 2, 5), nn.Linear(72, 10)

        def forward(self, x):
            x = torch.relu(torch.max_pool2d(self.conv((x - 0.1307) / 0.3081), 4))
            return torch.log_softmax(self.fc(x.view(x.size(0), -1)), 1)

    class Residual(nn.Sequential):
        def forward(self, x):
            return x + super().forward(x)

    def conv_norm():
        norm = nn.BatchNorm2d(3)
        norm(3 * torch.randn(9, 3, 2, 2) + 1)
        return nn.Conv2d(3, 3, 3, padding=1, bias=False), norm

    torch.manual_seed(0)
    norm = nn.BatchNorm1d(5)
    norm(3 * torch.randn(9, 5) + 1)
    networks = {
        "dense": (
            (4,),
            nn.Sequential(
                *(nn.Linear(4, 5), norm, nn.LeakyReLU(), nn.Dropout()),
                *(nn.Linear(5, 5, bias=False), nn.GELU("tanh"), nn.Linear(5, 3)),
            ),
        ),
        "conv": (
            (3, 9, 10),
            nn.Sequential(
                *(nn.Conv2d(3, 4, 3, padding=1), nn.BatchNorm2d(4), nn.ReLU(), nn.MaxPool2d(2)),
                *(nn.Conv2d(4, 2, (2, 3), stride=(2, 1)), nn.Tanh(), nn.Flatten()),
                *(nn.Linear(12, 3), nn.Softmax(1)),
            ),
        ),
        "mnist": ((1, 28, 28), Mnist()),
        "resnet": (
            (3, 8, 10),
            nn.Sequential(
                *(*conv_norm(), nn.ReLU(), Residual(*conv_norm(), nn.ReLU(), *conv_norm())),
                *(nn.ReLU(), nn.AvgPool2d(2), conv_norm()[0]),
                Residual(conv_norm()[1], nn.ReLU(), conv_norm()[0]),  # the activation comes first
                *(nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(3, 3), nn.Softmax(1)),
            ),
        ),
        "residual": (
            (4,),
            nn.Sequential(
                Residual(nn.Linear(4, 6), nn.GELU("tanh"), nn.Dropout(), nn.Linear(6, 4)),
                *(Residual(nn.Linear(4, 4, bias=False)), nn.Tanh(), nn.Linear(4, 3), nn.Softmax(1)),
            ),
        ),
    }
    for name, (shape, network) in networks.items():
        x = torch.rand(1, *shape)
        batch = {"input_names": ["x"], "dynamic_axes": {"x": {0: "batch"}}}
        torch.onnx.export(
            network.eval(), x, FOLDER / f"torch-{name}-old.onnx", dynamo=False, **batch
        )
        program = torch.onnx.export(network, (x,), verbose=False)
        for node in program.model.graph:  # these hold the paths of the machine that ran this
            node.metadata_props.clear()
        program.save(FOLDER / f"torch-{name}.onnx")
    plain = nn.Sequential(nn.Linear(4, 5), nn.Tanh(), nn.Linear(5, 3))
    for name, network in {"plain": plain, "conv": networks["conv"][1]}.items():
        save_file(network.state_dict(), FOLDER / f"torch-{name}.safetensors")


def from_keras():
    import keras
    from keras import layers

    keras.utils.set_random_seed(0)

    def through(x, *parts):
        return functools.reduce(lambda x, part: part(x), parts, x)

    def residual(*parts):
        return lambda x: layers.Add()([x, through(x, *parts)])

    shifted = {"bias_initializer": "random_normal"}
    networks = {
        "dense": [
            keras.Input((4,)),
            layers.Dense(5, "relu", **shifted),
            layers.BatchNormalization(moving_mean_initializer="random_normal"),
            layers.Dense(1, "sigmoid", **shifted),
        ],
        "flat": [
            *(keras.Input((6, 5)), layers.Flatten(), layers.Dense(4, "sigmoid", **shifted)),
            *(layers.Dropout(0.2), layers.Dense(3)),
        ],
        "conv": [
            *(keras.Input((10, 9, 3)), layers.Rescaling(1 / 255)),
            layers.Conv2D(3, 3, padding="same", activation="relu", **shifted),
            *(layers.MaxPooling2D(), layers.Conv2D(2, 2, activation="tanh"), layers.Flatten()),
            layers.Dense(3, "softmax"),
        ],
        "grey": [
            *(
                keras.Input((8, 8, 1)),
                layers.Conv2D(2, 3, activation="relu"),
                layers.MaxPooling2D(),
            ),
            *(layers.Flatten(), layers.Dense(3, "softmax")),
        ],
        "resnet": [
            *(keras.Input((8, 10, 3)), layers.Rescaling(1 / 255)),
            layers.Conv2D(4, 3, activation="relu", **shifted),
            layers.BatchNormalization(moving_mean_initializer="random_normal"),
            residual(
                layers.Conv2D(2, 3, padding="same", activation="relu", **shifted),
                layers.Conv2D(4, 1, **shifted),
            ),
            *(layers.ReLU(), layers.AveragePooling2D(2)),
            residual(layers.Conv2D(4, 3, padding="same", activation="tanh")),
            *(layers.GlobalAveragePooling2D(), layers.Dense(3, "softmax")),
        ],
        "residual": [
            *(keras.Input((4,)), layers.Dense(5, "relu", **shifted)),
            residual(layers.Dense(5, "relu", **shifted), layers.Dropout(0.2), layers.Dense(5)),
            *(layers.ReLU(), layers.Dense(3, "softmax")),
        ],
    }
    for name, (first, *parts) in networks.items():
        network = keras.Model(first, through(first, *parts))
        network(np.zeros((1, *network.input_shape[1:])))
        network.export(str(FOLDER / f"keras-{name}.onnx"), format="onnx", verbose=False)


def from_sklearn():
    from skl2onnx import to_onnx
    from sklearn.neural_network import MLPClassifier, MLPRegressor
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import MinMaxScaler, StandardScaler

    x = np.random.default_rng(0).normal(3, 2, (60, 4)).astype(np.float32)
    classes = np.array(["ash", "elm", "oak"])[x[:, :3].argmax(axis=1)]
    settings = {"max_iter": 30, "random_state": 0, "learning_rate_init": 0.02}
    networks = {
        "classes": (make_pipeline(StandardScaler(), MLPClassifier(5, **settings)), classes),
        "binary": (MLPClassifier((5, 4), "logistic", **settings), 3 + 4 * (x[:, 0] > 3)),
        "number": (
            make_pipeline(MinMaxScaler(), MLPRegressor(hidden_layer_sizes=5, **settings)),
            x[:, 0],
        ),
    }
    for name, (network, y) in networks.items():
        content = to_onnx(network.fit(x, y), x[:1]).SerializeToString()
        (FOLDER / f"sklearn-{name}.onnx").write_bytes(content)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    {"torch": from_torch, "keras": from_keras, "sklearn": from_sklearn}[sys.argv[1]]()
