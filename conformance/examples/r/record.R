# Writes the trace of one of optim's methods on Rosenbrock's function. CG takes its type, from 1 to 3.
#
#     Rscript record.R CG 2 | optbench identify -

arguments <- commandArgs(trailingOnly = TRUE)

value <- function(x) sum(100 * (x[-1] - head(x, -1)^2)^2 + (1 - head(x, -1))^2)

numbers <- function(v) paste(sprintf("%.17g", v), collapse = ", ")

# BFGS and CG ask for the gradient only at their iterates.
gradient <- function(x) {
  gap <- x[-1] - head(x, -1)^2
  g <- c(-400 * head(x, -1) * gap - 2 * (1 - head(x, -1)), 0) + c(0, 200 * gap)
  cat(sprintf('{"x": [%s], "f": %s, "g": [%s]}\n', numbers(x), numbers(value(x)), numbers(g)))
  g
}

type <- if (length(arguments) > 1) as.integer(arguments[2]) else 1
invisible(optim(rep(c(-1.2, 1), 10), value, gradient, method = arguments[1], control = list(type = type)))
