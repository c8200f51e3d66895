# Who survived the Titanic, with one sigmoid unit.

library(broodnet)
source("examples/r/public_data.R")

passengers <- read.csv(public_file("titanic_train.csv"))
# Dummies with their levels spelled out, so that any file gets the same columns. First levels are dropped.
x <- with(passengers, cbind(
  Age, SibSp, Parch, Fare,
  second = Pclass == 2, third = Pclass == 3, male = Sex == "male",
  queenstown = Embarked == "Q", southampton = Embarked == "S"
))

set_random_seed(1)
parts <- split_data(x, passengers$Survived, test_size = 0.3)
# The usual age and the ranges are learned from the training rows alone.
usual_age <- median(parts$x_train[, "Age"], na.rm = TRUE)
scaler <- range_scaler(parts$x_train)
x_train <- predict(scaler, replace(parts$x_train, is.na(parts$x_train), usual_age))
x_test <- predict(scaler, replace(parts$x_test, is.na(parts$x_test), usual_age))

model <- keras_model_sequential()
model %>% layer_dense(4, activation = "relu", input_shape = 9)
model %>% layer_dense(1, activation = "sigmoid")
model %>% compile(optimizer_adam(learning_rate = 0.01), loss = "binary_crossentropy", metrics = "accuracy")
summary(model)
history <- model %>% fit(x_train, parts$y_train, epochs = 50, validation_split = 0.2)
plot(history)

predicted <- as.integer(predict(model, x_test) > 0.5)
classification_report(predicted, parts$y_test, target_names = c("died", "survived"))
scores <- model %>% evaluate(x_test, parts$y_test)
cat(sprintf("Test loss %.9f, accuracy %.4f\n", scores[["loss"]], scores[["accuracy"]]))
