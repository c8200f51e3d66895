# Three species of iris, with early stopping and a checkpoint of the best epoch.

library(broodnet)
source("examples/r/public_data.R")

flowers <- read.csv(public_file("iris.data"), header = FALSE)
species <- to_categorical(flowers$V5)

set_random_seed(1)
parts <- split_data(flowers[1:4], species, test_size = 0.1)

model <- keras_model_sequential()
model %>%
  layer_dense(256, activation = "relu", input_shape = 4) %>%
  layer_dense(128, activation = "relu") %>%
  layer_dense(32, activation = "relu") %>%
  layer_dense(3, activation = "softmax")
model %>% compile(optimizer = "adam", loss = "categorical_crossentropy", metrics = "acc")
summary(model)

path <- tempfile(fileext = ".brood") # a name in .keras or .h5 gives a file for Keras
callbacks <- list(
  callback_early_stopping(patience = 3),
  callback_model_checkpoint(path, save_best_only = TRUE)
)
history <- model %>%
  fit(parts$x_train, parts$y_train, epochs = 50, validation_split = 0.1, callbacks = callbacks)
best <- load_brood(path)
plot(history)

cat("Predicted:", colnames(species)[predict_classes(best, parts$x_test) + 1], "\n")
scores <- best %>% evaluate(parts$x_test, parts$y_test)
cat(sprintf(
  "Test loss %.9f, accuracy %.4f, after %d epochs\n",
  scores[["loss"]], scores[["accuracy"]], length(history$epoch)
))
