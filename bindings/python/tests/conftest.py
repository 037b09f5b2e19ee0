import gc

import pytest

import pawl


@pytest.fixture(autouse=True)
def silence(capfd):
    """The validation layer prints its messages, and pawl must print nothing."""
    yield
    gc.collect()
    assert capfd.readouterr() == ("", "")


@pytest.fixture(scope="session")
def shared_gpu():
    with pawl.Device() as device:
        yield device


@pytest.fixture
def gpu(silence, shared_gpu):
    return shared_gpu


@pytest.fixture
def own_gpu(silence):
    with pawl.Device() as device:
        yield device
