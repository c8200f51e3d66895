"""Ten kinds of clothing from small images. The network overfits, so it is also stopped early."""

import matplotlib.pyplot as plt
import numpy as np
from public_data import fashion_mnist

import broodnet as bn

x_train, y_train = fashion_mnist("train")
x_test, y_test = fashion_mnist("t10k")
kinds = np.array(
    ["T-shirt", "trouser", "pullover", "dress", "coat", "sandal", "shirt", "sneaker", "bag", "boot"]
)
bn.plot_images(x_train, kinds[y_train])

for callbacks in ([], [bn.EarlyStopping(patience=3, restore_best_weights=True)]):
    bn.set_random_seed(1)
    model = bn.Sequential(
        [
            bn.Flatten(input_shape=(28, 28)),
            bn.Dense(128, activation="relu"),
            bn.Dense(10, activation="softmax"),
        ]
    )
    model.compile(optimizer="adam", loss="sparse_categorical_crossentropy", metrics=["accuracy"])
    model.summary()
    history = model.fit(x_train, y_train, epochs=25, validation_split=0.25, callbacks=callbacks)
    history.plot()

    loss, accuracy = model.evaluate(x_test, y_test, verbose=0)
    print(f"Test loss {loss:.9f}, accuracy {accuracy:.4f}, after {len(history.epoch)} epochs")
plt.show()
