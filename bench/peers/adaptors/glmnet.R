# glmnet as a peer. It minimises the weighted mean loss + lambda·(alpha·‖w‖₁ + (1 − alpha)·‖w‖²/2).
# With an argument it comes to a single lambda along a path, as its manual advises. That is the ratio of its steps.

say <- function(...) cat(sprintf(...), "\n", sep = "")
if (!suppressMessages(require(glmnet, quietly = TRUE))) {
  say('{"type":"absent","reason":"R has no package glmnet"}')
  quit()
}
input <- file("stdin", "r")
path <- function(name) file.path(Sys.getenv("OPTBENCH_ARRAYS"), name)
load <- function(name, what = "double", size = 8) readBin(path(name), what, file.size(path(name)) / size, size)
# field returns a key's value in a message, which is one flat JSON object, or NA.
field <- function(message, key) regmatches(message, regexec(sprintf('"%s":"?([^",}]*)', key), message))[[1]][2]
refuse <- function(reason) {
  say('{"type":"refused","reason":"%s"}', reason)
  quit()
}

# serve solves one problem as often as it is asked to, and returns the next.
serve <- function(problem) {
  number <- function(key) as.numeric(field(problem, key))
  rows <- number("rows")
  cols <- number("cols")
  classes <- max(1, number("classes"), na.rm = TRUE)
  given <- function(key) !is.na(field(problem, key))
  l1 <- if (given("path")) load("path") else number("l1")
  l2 <- number("l2")
  step <- as.numeric(commandArgs(TRUE)[1])
  warm <- !is.na(step)
  family <- unname(c(logistic = "binomial", squares = "gaussian", poisson = "poisson", multinomial = "multinomial")[field(problem, "loss")])
  if (is.na(family)) refuse("it fits only least-squares, logistic, multinomial and Poisson models")
  if (given("path") && (l2 > 0 || warm)) refuse("along its paths the L2 term falls too, and they need no warm start")
  if (l1[1] + l2 == 0 || cols < 2 || any(load("start")[seq_len(cols * classes)] != 0)) refuse("it needs a penalty, two columns and a start at zero")
  if (warm && l1[1] == 0) refuse("it has no lambda to start from without an L1 term")

  began <- Sys.time()
  since <- function() as.numeric(difftime(Sys.time(), began, units = "secs"))
  a <- if (field(problem, "sparse") == "true") {
    offsets <- load("offsets", "integer", 4)[c(TRUE, FALSE)]
    Matrix::sparseMatrix(j = load("columns", "integer", 4), p = offsets, x = load("values"), dims = c(rows, cols), index1 = FALSE)
  } else {
    matrix(load("values"), rows, cols, byrow = TRUE)
  }
  b <- switch(family,
    binomial = cbind(load("b") < 0, load("b") > 0) + 0,
    multinomial = outer(load("b"), seq_len(classes) - 1, "==") + 0,
    load("b")
  )
  w <- if (given("weights")) load("row_weights") else rep(1, rows)
  offset <- if (given("offset")) load("row_offsets")
  intercept <- number("n") > cols * classes
  # For squares it scales the response to a deviation of 1, which divides the ridge term by that deviation.
  if (family == "gaussian") {
    y <- b - if (is.null(offset)) 0 else offset
    l2 <- l2 * sqrt(weighted.mean((y - intercept * weighted.mean(y, w))^2, w))
  }
  lambda <- (l1 + 2 * l2) / sum(w)
  alpha <- l1[1] / (l1[1] + 2 * l2)
  solve <- function(...) suppressWarnings(glmnet(a, b, family, w, offset, alpha, standardize = FALSE, intercept = intercept, maxit = 1e8, ...))
  if (warm) {
    # The first of glmnet's own lambdas is extrapolated from the next two.
    first <- solve(nlambda = 3, lambda.min.ratio = 0.9)$lambda[1]
    lambda <- lambda * step^(max(0, floor(log(first / lambda, step))):0)
  }
  say('{"type":"ready","seconds":%.9g}', since())

  # answer returns x for one lambda. A path that ended early keeps its last point.
  answer <- function(fit, k) {
    k <- min(k, length(fit$lambda))
    if (classes == 1) return(c(fit$beta[, k], if (intercept) fit$a0[k]))
    c(t(sapply(fit$beta, function(class) class[, k])), if (intercept) fit$a0[, k])
  }

  while (length(request <- readLines(input, 1)) > 0 && field(request, "type") == "solve") {
    tolerance <- as.numeric(field(request, "tolerance"))
    if (is.na(tolerance)) tolerance <- if (is.na(field(request, "own"))) 1e-20 else 1e-7
    began <- Sys.time()
    fit <- solve(lambda = lambda, thresh = tolerance)
    seconds <- since()
    writeBin(unname(unlist(lapply(tail(seq_along(lambda), length(l1)), answer, fit = fit))), path("x"))
    say('{"type":"done","status":"stopped at thresh %g","iterations":%d,"seconds":%.9g}', tolerance, fit$npasses, seconds)
  }
  request
}

say('{"type":"hello","protocol":1,"control":"tolerance","reusable":true,"kinds":["linear"],"takes":["weights","offset","classes","path"],"version":"glmnet %s, R %s"}',
    packageVersion("glmnet"), getRversion())
problem <- readLines(input, 1)
while (length(problem) > 0) problem <- serve(problem)
