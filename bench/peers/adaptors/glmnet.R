# glmnet as a peer, at one value of lambda. It minimises the mean loss + lambda·(alpha·‖w‖₁ + (1 − alpha)·‖w‖²/2).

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

say('{"type":"hello","protocol":1,"control":"tolerance","kinds":["linear"],"version":"glmnet %s, R %s"}', packageVersion("glmnet"), getRversion())
problem <- readLines(input, 1)
if (length(problem) == 0) quit()
number <- function(key) as.numeric(field(problem, key))
rows <- number("rows")
cols <- number("cols")
weight <- number("l1") + 2 * number("l2")
family <- c(logistic = "binomial", squares = "gaussian")[field(problem, "loss")]
if (is.na(family)) refuse("it fits only logistic and least-squares models")
if (family == "gaussian" && number("l2") > 0) refuse("its ridge term for squares depends on the scale of the response")
if (weight == 0 || cols < 2 || any(load("start") != 0)) refuse("it needs a penalty, two columns and a start at zero")

began <- Sys.time()
since <- function() as.numeric(difftime(Sys.time(), began, units = "secs"))
a <- if (field(problem, "sparse") == "true") {
  offsets <- load("offsets", "integer", 4)[c(TRUE, FALSE)]
  Matrix::sparseMatrix(j = load("columns", "integer", 4), p = offsets, x = load("values"), dims = c(rows, cols), index1 = FALSE)
} else {
  matrix(load("values"), rows, cols, byrow = TRUE)
}
b <- if (family == "binomial") cbind(load("b") < 0, load("b") > 0) + 0 else load("b")
intercept <- number("n") > cols
say('{"type":"ready","seconds":%.9g}', since())

while (length(request <- readLines(input, 1)) > 0) {
  tolerance <- as.numeric(field(request, "tolerance"))
  if (is.na(tolerance)) tolerance <- if (is.na(field(request, "own"))) 1e-20 else 1e-7
  began <- Sys.time()
  fit <- suppressWarnings(glmnet(a, b, unname(family), alpha = number("l1") / weight, lambda = weight / rows,
                                 standardize = FALSE, intercept = intercept, thresh = tolerance))
  seconds <- since()
  writeBin(c(as.numeric(fit$beta[, 1]), if (intercept) unname(fit$a0[1])), path("x"))
  say('{"type":"done","status":"stopped at thresh %g","iterations":%d,"seconds":%.9g}', tolerance, fit$npasses, seconds)
}
