fail <- function(message, kind = "input", ...) {
  stop(errorCondition(message, ..., class = c(sprintf("broodnet_%s_error", kind), "broodnet_error")))
}

caution <- function(message) {
  warning(warningCondition(message, class = "broodnet_warning"))
}

note <- function(text) {
  message(rlang::message_cnd("broodnet_message", message = paste0(text, "\n")))
}

# What the core's messages call things, and what R users call them.
r_spelling <- c(
  random_state = "seed",
  Classifier = "broodnet",
  Regressor = 'mode = "regression"',
  Sequential = "keras_model_sequential",
  Input = "layer_input",
  Dense = "layer_dense",
  Dropout = "layer_dropout",
  Flatten = "layer_flatten",
  Activation = "layer_activation",
  BatchNormalization = "layer_batch_normalization",
  Normalization = "layer_normalization",
  Huber = "loss_huber",
  Adam = "optimizer_adam",
  AdamW = "optimizer_adam_w",
  ExponentialDecay = "learning_rate_schedule_exponential_decay",
  SGD = "optimizer_sgd",
  RMSprop = "optimizer_rmsprop",
  EarlyStopping = "callback_early_stopping",
  ModelCheckpoint = "callback_model_checkpoint",
  ReduceLROnPlateau = "callback_reduce_lr_on_plateau",
  RangeScaler = "range_scaler"
)

# Names are respelled only where they open a pair of backticks, so that the user's own text stays as it is.
respell <- function(message, spelling = NULL) {
  spelling <- c(spelling, r_spelling)
  names <- gregexpr("(?<=`)\\w+(?=[`(=])", message, perl = TRUE)
  regmatches(message, names) <- lapply(regmatches(message, names), function(name) {
    ifelse(name %in% names(spelling), spelling[name], name)
  })
  message
}
