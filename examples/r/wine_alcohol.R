# A number from a table: the alcohol of red wines, with an interval for each.

library(broodnet)
source("examples/r/public_data.R")

wines <- broodnet::read_table(public_file("winequality-red.csv"))
train <- wines[1:1200, ]
test <- wines[-(1:1200), ]

model <- broodnet(alcohol ~ ., train, seed = 1)
print(model)

scores <- evaluate(model, test)
print(scores)
print(plot(scores))

means <- predict(model, test[1:3, ])
ends <- predict(model, test[1:3, ], type = "interval", level = 0.9)
cat(sprintf("%.9f, and nine times in ten from %.9f to %.9f\n", means, ends$lower, ends$upper))
