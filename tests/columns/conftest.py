import numpy as np
import pytest

from broodnet.columns.learning import learn_schema
from broodnet.columns.schema import Schema
from broodnet.data.dataset import as_dataset


@pytest.fixture
def learned():
    """The schema of a table or a file, after a trip through its stored form."""

    def learn(source, roles=None, **reading):
        dataset = as_dataset(source, reading)
        table = dataset.take(np.arange(dataset.n_rows))
        strata = np.random.default_rng(9).integers(2, size=table.n_rows)
        return Schema.from_dict(learn_schema(table, strata, roles).to_dict())

    return learn
