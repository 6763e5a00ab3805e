# Writes seeded tables that mix categories, gaps, weights, offsets, many classes and paths to a folder, and
# prints a line of JSON for each: the request, with f and the standard errors as glm, multinom or glmnet find them.
# Usage: Rscript family.R FOLDER FIRST_SEED LAST_SEED
suppressMessages({
  library(glmnet)
  library(nnet)
})
args <- commandArgs(TRUE)
pick <- function(values) values[[sample(length(values), 1)]]
numbers <- function(v) paste0("[", paste(sprintf("%.17g", v), collapse = ","), "]")

predictors <- function(rows) {
  common <- rnorm(rows)
  table <- data.frame(row.names = seq_len(rows))
  for (i in seq_len(pick(2:7))) {
    table[[paste0("x", i)]] <- signif((runif(1) * common + rnorm(rows) + pick(c(0, 0, 3, 40))) * 10^pick(c(0, 0, -2, 1, 3)), 7)
  }
  for (i in seq_len(pick(0:2))) {
    levels <- pick(c(2, 3, 5, 12))
    table[[paste0("k", i)]] <- paste0("level", letters[sample(levels, rows, TRUE, seq_len(levels)^-0.5)])
  }
  if (runif(1) < 0.3) table$flag <- runif(rows) < 0.4
  table
}

# indicators has every level, or does without the baselines as a formula would.
indicators <- function(table, every, intercept) {
  table[] <- lapply(table, function(v) if (is.numeric(v)) v else factor(v))
  kept <- if (every) lapply(Filter(is.factor, table), contrasts, contrasts = FALSE)
  a <- model.matrix(if (intercept) ~. else ~ . - 1, table, if (length(kept) > 0) kept)
  a[, colnames(a) != "(Intercept)", drop = FALSE]
}

respond <- function(loss, z) {
  switch(loss,
    squares = signif(pick(c(1, 100)) * (pick(c(0, 5)) + z[, 1] + rnorm(nrow(z))), 7),
    logistic = ifelse(runif(nrow(z)) < plogis(z[, 1]), "yes", "no"),
    poisson = rpois(nrow(z), exp(z[, 1] / 2 + 1)),
    multinomial = LETTERS[apply(exp(z), 1, function(odds) sample(ncol(z), 1, prob = odds))]
  )
}

total_loss <- function(loss, z, y, w) {
  sum(w * switch(loss,
    squares = (y - z)^2 / 2,
    logistic = log1p(exp(z)) - y * z,
    poisson = exp(z) - y * z,
    multinomial = log(rowSums(exp(z))) - rowSums(z * y)
  ))
}

# unpenalised also says whether the fit has run off, as it does under separation.
unpenalised <- function(m) {
  a <- cbind(m$a, if (m$intercept) 1)
  if (m$loss != "multinomial") {
    fit <- suppressWarnings(glm(m$y ~ a - 1, m$family, weights = m$w, offset = m$offset, epsilon = 1e-13, maxit = 200))
    z <- fit$linear.predictors
    return(list(f = total_loss(m$loss, z, m$y, m$w), errors = sqrt(diag(vcov(fit))), far = m$loss != "squares" && max(abs(z)) > 15))
  }
  # multinom needs orthogonal columns to converge. Its first class is the reference, and ours sum to 0.
  back <- solve(qr.R(qr(a))) * sqrt(nrow(a))
  fit <- multinom(m$y ~ I(a %*% back) - 1, weights = m$w, reltol = 1e-15, maxit = 5000, Hess = TRUE, trace = FALSE)
  z <- cbind(0, a %*% back %*% t(coef(fit)))
  classes <- ncol(z)
  map <- kronecker((diag(classes) - 1 / classes)[, -1], back)
  errors <- sqrt(diag(map %*% solve(fit$Hessian, tol = 0) %*% t(map)))
  list(f = total_loss(m$loss, z, m$y, m$w), errors = t(matrix(errors, ncol = classes)), far = max(abs(z)) > 12)
}

greatest_l1 <- function(m) {
  fitted <- if (m$loss == "multinomial") {
    matrix(if (m$intercept) colSums(m$w * m$y) / sum(m$w) else 1 / ncol(m$y), nrow(m$y), ncol(m$y), byrow = TRUE)
  } else {
    fitted(suppressWarnings(glm(if (m$intercept) m$y ~ 1 else m$y ~ 0, m$family, weights = m$w, offset = m$offset, epsilon = 1e-13)))
  }
  max(abs(t(m$a) %*% (m$w * (m$y - fitted))))
}

penalised <- function(l1, m, l2) {
  y <- m$y - m$offset * (m$loss == "squares")
  # For squares, glmnet's ridge term is divided by the response's deviation.
  ridge <- 2 * l2 * if (m$loss == "squares") sqrt(weighted.mean((y - m$intercept * weighted.mean(y, m$w))^2, m$w)) else 1
  fit <- suppressWarnings(glmnet(m$a, if (m$loss == "logistic") cbind(1 - m$y, m$y) else m$y, m$family, m$w,
    if (m$loss != "multinomial") m$offset, l1 / (l1 + ridge),
    lambda = (l1 + ridge) / sum(m$w) * 2^(4:0), standardize = FALSE, intercept = m$intercept, thresh = 1e-17, maxit = 1e9
  ))
  last <- length(fit$lambda)
  x <- sapply(if (is.list(fit$beta)) fit$beta else list(fit$beta), function(beta) beta[, last])
  z <- sweep(m$a %*% x, 2, matrix(fit$a0, ncol = last)[, last], "+") + m$offset
  total_loss(m$loss, z, m$y, m$w) + l1 * sum(abs(x)) + l2 * sum(x^2)
}

for (seed in as.integer(args[2]):as.integer(args[3])) {
  set.seed(seed)
  loss <- pick(c("squares", "logistic", "poisson", "multinomial"))
  rows <- pick(c(150, 400, 1200))
  table <- predictors(rows)
  a <- scale(indicators(table, TRUE, TRUE))
  scores <- if (loss == "multinomial") pick(3:5) else 1
  z <- a %*% matrix(rnorm(ncol(a) * scores), ncol(a)) / sqrt(ncol(a))
  offset <- if (scores == 1 && runif(1) < 0.4) round(rnorm(rows, 0, 0.5), 4)
  weights <- if (runif(1) < 0.5) pick(list(sample(1:4, rows, TRUE), round(rexp(rows), 4) + 0.01))
  y <- respond(loss, z + if (is.null(offset)) 0 else offset)
  if (runif(1) < 0.5) for (name in names(table)) table[runif(rows) < 0.02, name] <- NA
  written <- table
  written$shift <- offset
  written$w <- weights
  written$y <- y
  file <- file.path(args[1], paste0(seed, ".csv"))
  write.csv(written, file, row.names = FALSE, na = pick(c("NA", "", "?")))

  term <- pick(c("none", "none", "l1", "l2", "both", "path"))
  whole <- complete.cases(table)
  m <- list(loss = loss, intercept = runif(1) < 0.8, family = switch(loss, squares = "gaussian", logistic = "binomial", loss))
  m$a <- indicators(table[whole, ], term != "none", m$intercept)
  m$y <- switch(loss, logistic = (y[whole] == "yes") + 0, multinomial = class.ind(y[whole]), y[whole])
  m$w <- if (is.null(weights)) rep(1, sum(whole)) else weights[whole]
  m$offset <- if (is.null(offset)) numeric(sum(whole)) else offset[whole]
  top <- greatest_l1(m)
  l1 <- if (term %in% c("l1", "both", "path")) signif(top / 10^runif(1, 0.5, 4), 4) else 0
  l2 <- if (term %in% c("l2", "both")) signif(10^runif(1, -1, 1.5), 3) else 0
  path <- if (term == "path") 4 else 0
  l1s <- if (path > 0) top * (l1 / top)^(0:3 / 3) else l1
  answer <- if (term == "none") unpenalised(m) else list(f = sapply(l1s, penalised, m, l2), far = FALSE)
  cat(sprintf(
    '{"request":{"data":"%s","loss":"%s","intercept":%s,"weights":"%s","offset":"%s","l1":%.17g,"l2":%.17g,"path":%d},"l1":%s,"f":%s,"errors":%s,"far":%s}\n',
    file, loss, tolower(m$intercept), if (is.null(weights)) "" else "w", if (is.null(offset)) "" else "shift", l1, l2, path,
    numbers(l1s), numbers(answer$f), numbers(if (!answer$far) answer$errors), tolower(answer$far)
  ))
}
