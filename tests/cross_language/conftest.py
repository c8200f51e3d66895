import pytest


@pytest.fixture(scope="session")
def robjects(rscript):
    """R inside this process."""
    from rpy2 import robjects

    return robjects
