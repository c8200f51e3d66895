# Ten kinds of clothing from small images. The network overfits, so it is also stopped early.

library(broodnet)
source("examples/r/public_data.R")

read_bytes <- function(path, header) {
  as.integer(memDecompress(readBin(path, "raw", file.size(path)), "gzip")[-seq_len(header)])
}

# The files list each image row by row, and R fills arrays column by column.
as_images <- function(pixels) {
  aperm(array(pixels / 255, c(28, 28, length(pixels) / 784)))
}

x_train <- as_images(read_bytes(public_file("train-images-idx3-ubyte.gz"), 16))
y_train <- read_bytes(public_file("train-labels-idx1-ubyte.gz"), 8)
x_test <- as_images(read_bytes(public_file("t10k-images-idx3-ubyte.gz"), 16))
y_test <- read_bytes(public_file("t10k-labels-idx1-ubyte.gz"), 8)
kinds <- c("T-shirt", "trouser", "pullover", "dress", "coat", "sandal", "shirt", "sneaker", "bag", "boot")
plot_images(x_train, kinds[y_train + 1])

for (callbacks in list(NULL, callback_early_stopping(patience = 3, restore_best_weights = TRUE))) {
  set_random_seed(1)
  model <- keras_model_sequential() %>%
    layer_flatten(input_shape = c(28, 28)) %>%
    layer_dense(128, activation = "relu") %>%
    layer_dense(10, activation = "softmax")
  model %>% compile(optimizer = "adam", loss = "sparse_categorical_crossentropy", metrics = "accuracy")
  summary(model)
  history <- model %>% fit(x_train, y_train, epochs = 25, validation_split = 0.25, callbacks = callbacks)
  print(plot(history))

  scores <- model %>% evaluate(x_test, y_test)
  cat(sprintf(
    "Test loss %.9f, accuracy %.4f, after %d epochs\n",
    scores[["loss"]], scores[["accuracy"]], length(history$epoch)
  ))
}
