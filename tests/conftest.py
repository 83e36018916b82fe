import pytest
from threadpoolctl import threadpool_limits


@pytest.fixture(scope="session", autouse=True)
def one_thread():
    """As in a study. On matrices this small, the libraries' threads only fight the other pytest workers."""
    with threadpool_limits(1):
        yield
