"""A network as plain data: layers, loss and optimiser."""
