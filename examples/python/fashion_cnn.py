"""A small convolutional network, written in Keras. Classifier trains it on folds and calibrates it."""

import keras
from keras import layers
from public_data import fashion_mnist

import broodnet as bn


def build(n_inputs, n_classes):
    return keras.Sequential(
        [
            keras.Input((28, 28, 1)),
            layers.Conv2D(16, 3, activation="relu"),
            layers.MaxPooling2D(),
            layers.Conv2D(32, 3, activation="relu"),
            layers.MaxPooling2D(),
            layers.Flatten(),
            layers.Dense(n_classes, activation="softmax"),
        ]
    )


model = bn.Classifier(network=build, folds=2, epochs=6, random_state=1).fit(*fashion_mnist("train"))
print(model.evaluate(*fashion_mnist("t10k")))
