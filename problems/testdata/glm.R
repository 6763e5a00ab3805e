# usage: Rscript glm.R FOLDER PACKAGE...
# Writes each data frame of the packages that are installed as FOLDER/NAME.csv, and R's fit of that
# file as NAME.fit: the loss, the response, the rows used, the deviance, whether the coefficients are
# determined, and a line for each of those. The response is the last column that has numbers or two values.
arguments <- commandArgs(trailingOnly = TRUE)
invisible(Sys.setlocale("LC_COLLATE", "C.UTF-8"))
if (capabilities("ICU")) icuSetCollate(locale = "root")

fit <- function(path) {
  d <- read.csv(paste0(path, ".csv"), row.names = 1, check.names = FALSE, stringsAsFactors = TRUE)
  binary <- sapply(d, function(column) length(unique(na.omit(column))) == 2)
  response <- names(d)[max(which(binary | sapply(d, is.numeric)))]
  y <- d[[response]]
  counts <- is.integer(y) && all(y >= 0, na.rm = TRUE) && nrow(d) %% 2 == 0
  loss <- if (binary[response]) "logistic" else if (counts) "poisson" else "squares"
  family <- switch(loss, logistic = binomial(), poisson = poisson(), squares = gaussian())
  d[[response]] <- if (binary[response]) factor(y) else y
  formula <- as.formula(paste0("`", response, "` ~ ."))
  m <- suppressWarnings(glm(formula, family, d, maxit = 200))
  # A tight tolerance also blunts glm's test for collinear columns.
  if (!anyNA(coef(m))) m <- suppressWarnings(glm(formula, family, d, epsilon = 1e-13, maxit = 200))
  x <- model.matrix(m)
  term <- c("(intercept)", gsub("`", "", labels(terms(m))))[attr(x, "assign") + 1]
  level <- substring(gsub("`", "", colnames(x)), nchar(term) + 1)
  separated <- loss != "squares" && min(m$weights) < 1e-9
  writeLines(c(
    loss, response, nrow(x), sprintf("%.17g", deviance(m)), !anyNA(coef(m)) && !separated,
    sprintf("%s\t%.17g", ifelse(level == "", term, paste0(term, "=", level)), coef(m))
  ), paste0(path, ".fit"))
}

for (package in intersect(arguments[-1], rownames(installed.packages()))) {
  found <- new.env()
  items <- data(package = package)$results[, "Item"]
  suppressWarnings(data(list = unique(sub(".*\\((.*)\\)", "\\1", items)), package = package, envir = found))
  for (name in ls(found)) {
    d <- found[[name]]
    if (is.data.frame(d) && ncol(d) > 1) {
      path <- file.path(arguments[1], paste(package, name, sep = "-"))
      write.csv(d, paste0(path, ".csv"))
      # Some have thousands of levels, for which R's dense matrix takes too long.
      levels <- sum(sapply(d, function(column) if (is.numeric(column)) 1 else length(unique(column))))
      if (nrow(d) * levels^2 < 1e9) try(fit(path), silent = TRUE)
    }
  }
}
