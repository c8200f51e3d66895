# The steps of examples/r/chicks_keras.R on real Keras, through reticulate, for tutorials.py.
#
# Rscript benchmarks/chicks_on_keras.R FOLDER

library(caret)
keras <- reticulate::import("keras")

folder <- commandArgs(trailingOnly = TRUE)
train <- read.csv(file.path(folder, "ch6-2_train.csv"))
test <- read.csv(file.path(folder, "ch6-2_test.csv"))

ranges <- preProcess(train[, 1:3], method = "range")
x_train <- as.matrix(predict(ranges, train[, 1:3]))
x_test <- as.matrix(predict(ranges, test[, 1:3]))
breeds <- as.factor(train$breeds)
y_train <- keras$utils$to_categorical(as.numeric(breeds) - 1)

keras$utils$set_random_seed(1L)
model <- keras$Sequential(list(
  keras$Input(list(3L)),
  keras$layers$Dense(16L, activation = "relu"),
  keras$layers$Dense(16L, activation = "relu"),
  keras$layers$Dense(3L, activation = "softmax")
))
model$summary()

model$compile(loss = "categorical_crossentropy", optimizer = "adam", metrics = list("accuracy"))
# Silent, which is Keras at its fastest.
history <- model$fit(x_train, y_train, epochs = 300L, batch_size = 16L, validation_split = 0.2, verbose = 0L)
curves <- cbind(stack(lapply(history$history, unlist)), epoch = 1:300)
ggplot(curves, aes(epoch, values, colour = startsWith(as.character(ind), "val_"))) +
  geom_line() +
  facet_grid(sub("val_", "", ind) ~ ., scales = "free_y")

probabilities <- model$predict(x_test, verbose = 0L)
predicted <- factor(levels(breeds)[max.col(probabilities, "first")], levels(breeds))
confusionMatrix(predicted, factor(test$breeds, levels(breeds)))
