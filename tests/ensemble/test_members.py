import os
import signal
import threading

import joblib
import numpy as np
import pytest


def test_threads_change_nothing_and_progress_stays_on_the_calling_thread(simulated, fit):
    x, codes, inputs, _ = simulated(300)
    seen = []
    one = fit(x, codes, inputs, threads=1)
    three = fit(x, codes, inputs, threads=3, progress=lambda done: seen.append((done, threading.get_ident())))
    np.testing.assert_array_equal(one.probabilities(x), three.probabilities(x))
    assert seen == [(done / len(seen), threading.get_ident()) for done in range(1, len(seen) + 1)]
    assert len(seen) >= len(one.ensemble.members)


def test_ctrl_c_stops_every_thread(simulated, fit):
    x, codes, inputs, _ = simulated(2000)
    fit(x, codes, inputs, epochs=1)
    before = set(threading.enumerate())
    threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        fit(x, codes, inputs, epochs=10_000_000)
    for thread in set(threading.enumerate()) - before:
        thread.join(30)
        assert not thread.is_alive()


def test_a_dask_cluster_gives_the_same_model_also_when_a_worker_dies(simulated, fit, cluster):
    x, codes, inputs, _ = simulated(1000)
    expected = fit(x, codes, inputs).probabilities(x)
    workers = list(cluster.run(os.getpid).values())
    with joblib.parallel_config(backend="dask"):
        whole = fit(x, codes, inputs, threads=1)
        assert all(cluster.run(lambda dask_worker: dask_worker.state.executed_count).values())

        def kill_one(done):
            if len(workers) == 2:
                os.kill(workers.pop(), signal.SIGKILL)

        survived = fit(x, codes, inputs, progress=kill_one)
    assert len(workers) == 1
    for fitted in (whole, survived):
        np.testing.assert_array_equal(fitted.probabilities(x), expected)
