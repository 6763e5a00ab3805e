/* A linear model as a function, for peers that take any. It follows objective.h. */

/* loss returns one row's loss at z = a·x, and writes its derivative. */
static inline double loss(double z, double b, double *slope) {
    if (!problem.logistic) {
        *slope = z - b;
        return 0.5 * (z - b) * (z - b);
    }
    double margin = b * z, e = exp(-fabs(margin));
    *slope = -b * (margin > 0 ? e : 1) / (1 + e);
    return log1p(e) - (margin < 0 ? margin : 0);
}

/* linear evaluates a linear model in one pass over its rows. */
static double linear(const double *__restrict x, double *__restrict g) {
    const int cols = problem.cols, intercept = problem.n > cols;
    const double *__restrict values = problem.values;
    const int32_t *__restrict columns = problem.columns;
    const double l2 = problem.l2;
    double f = 0, slopes = 0;
#pragma omp simd reduction(+ : f)
    for (int i = 0; i < cols; i++) {
        f += l2 * x[i] * x[i];
        g[i] = 2 * l2 * x[i];
    }
    for (int j = 0; j < problem.rows; j++) {
        double z = intercept ? x[cols] : 0, slope;
        if (problem.offsets) {
            const int64_t first = problem.offsets[j], end = problem.offsets[j + 1];
            for (int64_t k = first; k < end; k++) z += values[k] * x[columns[k]];
            f += loss(z, problem.b[j], &slope);
            for (int64_t k = first; k < end; k++) g[columns[k]] += slope * values[k];
        } else {
            const double *__restrict row = values + (size_t)j * cols;
#pragma omp simd reduction(+ : z)
            for (int i = 0; i < cols; i++) z += row[i] * x[i];
            f += loss(z, problem.b[j], &slope);
            for (int i = 0; i < cols; i++) g[i] += slope * row[i];
        }
        slopes += slope;
    }
    if (intercept) g[cols] = slopes;
    return f;
}

static double objective(const double *x, double *g, long call) { return problem.linear ? linear(x, g) : borrow(x, g, call); }
