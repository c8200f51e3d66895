"""The step-by-step way in, in Keras' words: a model, its callbacks, and the steps around it."""
