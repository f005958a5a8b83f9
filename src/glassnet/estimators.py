"""glassnet's networks as scikit-learn estimators. scikit-learn checks; glassnet learns."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from numbers import Integral, Real
from typing import Any, Literal, Self

import numpy as np

from glassnet.data.dataset import Dataset
from glassnet.data.encoder import unmasked
from glassnet.errors import GlassnetError
from glassnet.kinds.tables.encoder import TableEncoder
from glassnet.nn import Array
from glassnet.nn.optimizers import Optimizer
from glassnet.tasks.arrays import unsplit
from glassnet.tasks.options import DataOptions
from glassnet.tasks.recipes.choices import Choices
from glassnet.tasks.recipes.defaults import trainer_for

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
    from sklearn.utils import check_random_state
    from sklearn.utils.class_weight import compute_class_weight
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError(
        'glassnet.estimators needs scikit-learn 1.6 or newer: pip install "scikit-learn>=1.6"'
    ) from error

_INPUT_RULES: dict[str, Any] = {"dtype": (np.float64, np.float32), "ensure_all_finite": "allow-nan"}


@dataclass(eq=False, repr=False)
class _GlassEstimator(BaseEstimator):  # type: ignore[misc]
    hidden_layer_sizes: int | Sequence[int] | None = None
    _: KW_ONLY
    activation: str | None = None
    optimizer: Optimizer | None = None
    learning_rate: float | None = None
    epochs: int | None = None
    batch_size: int | None = None
    dropout: float | None = None
    weight_decay: float | None = None
    random_state: int | np.random.RandomState | None = 0

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _train(self, dataset: Dataset, class_weights: tuple[float, ...] | None = None) -> Self:
        for name in ("learning_rate", "dropout", "weight_decay"):
            if not isinstance(value := getattr(self, name), Real | None):
                raise GlassnetError(f"{name} must be a number or None, not {value!r}.")
        sizes, state = self.hidden_layer_sizes, self.random_state
        if not isinstance(state, Integral):
            state = check_random_state(state).randint(2**31 - 1)
        choices = Choices(
            layers=None if sizes is None else tuple(np.ravel(sizes).tolist()),
            class_weights=class_weights,
            seed=int(state),
            **{name: value for name, value in vars(self).items() if name in vars(Choices())},
        )
        self.model_ = trainer_for(self._with_feature_names(dataset), choices).finish()
        self.loss_curve_ = [epoch.loss for epoch in self.model_.history]
        return self

    def _with_feature_names(self, dataset: Dataset) -> Dataset:
        """So that the model, once saved or exported, knows a frame's columns by name."""
        if not hasattr(self, "feature_names_in_"):
            return dataset
        names = tuple(self.feature_names_in_)
        pairs = zip(dataset.encoder.fields, names, strict=True)
        columns = tuple(column.model_copy(update={"name": name}) for column, name in pairs)
        return replace(dataset, encoder=TableEncoder(columns=columns, header=names))

    def _is_plainly_valid(self, X: Any) -> bool:
        """scikit-learn's checks take longer than a network does. The encoder refuses infinity."""
        is_matrix = type(X) is np.ndarray and X.dtype in _INPUT_RULES["dtype"] and X.size > 0
        is_nameless = hasattr(self, "model_") and not hasattr(self, "feature_names_in_")
        return is_matrix and is_nameless and X.shape[1:] == (self.n_features_in_,)

    def _outputs(self, X: Any) -> Array:
        if not self._is_plainly_valid(X):
            check_is_fitted(self, "model_")
            X = validate_data(self, unmasked(X), reset=False, **_INPUT_RULES)
        inputs = self.model_.encoder.encode(X)
        return np.asarray(self.model_.outputs(inputs), np.float64)


@dataclass(eq=False, repr=False, kw_only=True)
class GlassClassifier(ClassifierMixin, _GlassEstimator):  # type: ignore[misc]
    """A dense network that sorts rows of numbers into classes.

    It scales each column and fills NaN by itself. A parameter left at None takes the value that
    `glassnet train` would choose for a table of this size.

    Parameters
    ----------
    hidden_layer_sizes : int or sequence of int
    activation : {"relu", "leaky-relu", "gelu", "tanh", "sigmoid", "linear"}
    optimizer : {"adam", "sgd", "muon"}
        Naming one gives it plain, without the default weight decay.
    learning_rate, dropout, weight_decay : float
    epochs, batch_size : int
    class_weight : "balanced" or dict from class to weight
    random_state : int, RandomState or None, default 0

    Attributes
    ----------
    model_ : glassnet.Model
        To save, inspect or export. `model_.recipe` has the settings that were used.
    loss_curve_ : list of float
        The mean training loss of each epoch.
    classes_ : ndarray
    """

    class_weight: Literal["balanced"] | Mapping[Any, float] | None = None

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, unmasked(X), unmasked(y), **_INPUT_RULES)
        check_classification_targets(y)
        self.classes_ = np.unique(y)
        dataset = unsplit(X, y, DataOptions(task="classification"), None).whole()
        if self.class_weight is None:
            return self._train(dataset)
        weights = compute_class_weight(self.class_weight, classes=self.classes_, y=y)
        return self._train(dataset, tuple(weights.tolist()))

    def predict_proba(self, X: Any) -> Array:
        """One column for each of `classes_`."""
        outputs = self._outputs(X)
        outputs /= (outputs @ np.ones(outputs.shape[1]))[:, None]  # so that float64 sums to 1 too
        return outputs

    def predict(self, X: Any) -> Array:
        best = self.predict_proba(X).argmax(axis=1)
        answers: Array = self.classes_[best]
        return answers


class GlassRegressor(RegressorMixin, _GlassEstimator):  # type: ignore[misc]
    """A dense network that predicts one number, or several, from a row of numbers.

    It scales each column and each target, and fills NaN, by itself. Its parameters and attributes
    are those of `GlassClassifier`, without `class_weight` and `classes_`.
    """

    def fit(self, X: Any, y: Any) -> Self:
        rules = {"y_numeric": True, "multi_output": True, **_INPUT_RULES}
        X, checked = validate_data(self, unmasked(X), unmasked(y), **rules)
        is_named = hasattr(y, "columns")
        found = unsplit(X, y if is_named else checked, DataOptions(task="regression"), None)
        return self._train(found.whole())

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags

    def predict(self, X: Any) -> Array:
        outputs: Any = self._outputs(X)
        return self.model_.decoder.decode(outputs)
