# Prints the median seconds of a warm chick fit from R, for tutorials.py.
#
# Rscript benchmarks/tutorials.R FOLDER RUNS

library(broodnet)

arguments <- commandArgs(trailingOnly = TRUE)
train <- read.csv(file.path(arguments[1], "ch6-2_train.csv"))
x <- as.matrix(predict(range_scaler(train[1:3]), train[1:3]))
y <- to_categorical(train$breeds)

seconds <- vapply(0:as.integer(arguments[2]), function(seed) {
  set_random_seed(seed)
  model <- keras_model_sequential(input_shape = 3) %>%
    layer_dense(16, activation = "relu") %>%
    layer_dense(16, activation = "relu") %>%
    layer_dense(3, activation = "softmax") %>%
    compile(optimizer = "adam", loss = "categorical_crossentropy", metrics = "accuracy")
  start <- Sys.time()
  fit(model, x, y, epochs = 300, batch_size = 16, validation_split = 0.2, verbose = 0)
  as.numeric(Sys.time() - start, units = "secs")
}, 0)
cat(median(seconds[-1]))
