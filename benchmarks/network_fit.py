"""Train one network with one library, and print the timing as JSON. `speed.py` runs this.

Each library has a process of its own, so that peak memory is its own and no idle threads spin beside it.
A network with one output predicts an amount, and any other a class.
"""

import json
import sys
import time
import warnings
from itertools import pairwise

import numpy as np
from timing import memory, timed


def simulated(rows, columns, outputs):
    rng = np.random.default_rng(0)
    x = rng.standard_normal((rows, columns), np.float32)
    scores = x @ rng.standard_normal((columns, outputs), np.float32)
    return x, scores[:, 0] if outputs == 1 else scores.argmax(axis=1)


def sequential(api, sizes, activation, **options):
    last, loss = (None, "mse") if sizes[-1] == 1 else ("softmax", "sparse_categorical_crossentropy")
    hidden = [api.layers.Dense(units, activation=activation) for units in sizes[1:-1]]
    net = api.Sequential([api.Input((sizes[0],)), *hidden, api.layers.Dense(sizes[-1], activation=last)])
    net.compile(optimizer="adam", loss=loss, **options)
    return (
        lambda x, y, batch, epochs: net.fit(x, y, batch_size=batch, epochs=epochs, verbose=0),
        lambda x: net.predict(x, batch_size=8192, verbose=0),
    )


def broodnet(sizes, activation):
    import broodnet

    return sequential(broodnet, sizes, activation)


def keras(sizes, activation, **options):
    import keras

    return sequential(keras, sizes, activation, **options)


def keras_xla(sizes, activation):
    return keras(sizes, activation, jit_compile=True, steps_per_execution=64)


def sklearn(sizes, activation):
    from sklearn.neural_network import MLPClassifier, MLPRegressor

    warnings.simplefilter("ignore")
    kind = MLPRegressor if sizes[-1] == 1 else MLPClassifier
    net = kind(
        hidden_layer_sizes=sizes[1:-1], activation=activation, alpha=0, n_iter_no_change=10**9, random_state=0
    )
    return (
        lambda x, y, batch, epochs: net.set_params(batch_size=batch, max_iter=epochs).fit(x, y),
        net.predict if sizes[-1] == 1 else net.predict_proba,
    )


def torch(sizes, activation):
    import torch

    curve = {"relu": torch.nn.ReLU, "tanh": torch.nn.Tanh}[activation]
    layers = [layer for pair in pairwise(sizes) for layer in (torch.nn.Linear(*pair), curve())]
    net = torch.nn.Sequential(*layers[:-1])
    optimizer = torch.optim.Adam(net.parameters(), fused=True)
    if sizes[-1] == 1:
        net.append(torch.nn.Flatten(0))
        loss, finish = torch.nn.MSELoss(), torch.nn.Identity()
    else:
        loss, finish = torch.nn.functional.cross_entropy, torch.nn.Softmax(1)

    def fit(x, y, batch, epochs):
        x, y = torch.from_numpy(x), torch.from_numpy(y)
        for _ in range(epochs):
            for rows in torch.randperm(len(x)).split(batch):
                optimizer.zero_grad()
                loss(net(x[rows]), y[rows]).backward()
                optimizer.step()

    @torch.inference_mode()
    def predict(x):
        return torch.cat([finish(net(part)) for part in torch.from_numpy(x).split(8192)]).numpy()

    return fit, predict


if __name__ == "__main__":
    library, sizes, activation, rows, batch, epochs, predicted = json.loads(sys.argv[1])
    x, y = simulated(max(rows, predicted), sizes[0], sizes[-1])
    start = time.perf_counter()
    fit, predict = globals()[library](sizes, activation)
    # The first epoch pays for imports and for compiling, with batches of every size that will come.
    fit(x[:rows], y[:rows], batch, 1)
    result = {"cold": time.perf_counter() - start}
    if predicted:
        predict(x[: 8192 + predicted % 8192])
        result["warm"] = min(timed(lambda: predict(x))[0] for _ in range(2))
    else:
        result["warm"] = min(timed(lambda: fit(x, y, batch, epochs))[0] for _ in range(2))
    result["peak"] = memory("VmHWM") / 1e6
    print(json.dumps(result))
