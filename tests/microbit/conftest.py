"""The trained models that the boards are given."""

import pytest

from tests.microbit import models


@pytest.fixture(scope="session")
def xor():
    return models.trained_xor()


@pytest.fixture(scope="session")
def counter():
    return models.trained_counter()


@pytest.fixture(scope="session")
def digits():
    return models.textbook()
