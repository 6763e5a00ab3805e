/* Writes the trace of liblbfgs on Rosenbrock's function: L-BFGS, or OWL-QN when
 * it is given an L1 weight.
 *
 *   cc record.c -llbfgs -lm -o record
 *   ./record     | optbench check --solver lbfgs --set memory=6 --trace -
 *   ./record 0.5 | optbench check --solver owlqn --set memory=6 --set l1=0.5 --trace -
 */
#include <lbfgs.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 32 };

static double rosenbrock(void *unused, const double *x, double *g, int n, double step) {
    double f = 0;
    g[0] = 0;
    for (int i = 1; i < n; i++) {
        double a = x[i] - x[i - 1] * x[i - 1], b = 1 - x[i - 1];
        f += 100 * a * a + b * b;
        g[i - 1] -= 400 * a * x[i - 1] + 2 * b;
        g[i] = 200 * a;
    }
    return f;
}

static void print(const char *name, const double *v) {
    printf("\"%s\": [", name);
    for (int i = 0; i < N; i++) printf("%.17g%s", v[i], i + 1 < N ? ", " : "], ");
}

/* The value that liblbfgs reports includes the L1 term, and a trace's does not. */
static void record(const double *x) {
    double g[N], f = rosenbrock(NULL, x, g, N, 0);
    printf("{");
    print("x", x);
    print("g", g);
    printf("\"f\": %.17g}\n", f);
}

static int progress(void *unused, const double *x, const double *g, double fx, double xnorm,
                    double gnorm, double step, int n, int k, int evaluations) {
    record(x);
    return 0;
}

int main(int argc, char **argv) {
    lbfgs_parameter_t param;
    lbfgs_parameter_init(&param);
    param.max_iterations = 5000; /* The default is no limit, and OWL-QN can crawl. */
    if (argc > 1) {
        param.orthantwise_c = atof(argv[1]);
        param.orthantwise_end = N;
        param.linesearch = LBFGS_LINESEARCH_BACKTRACKING;
    }
    double *x = lbfgs_malloc(N);
    for (int i = 0; i < N; i++) x[i] = i % 2 ? 1 : -1.2;
    record(x); /* liblbfgs does not call back at the start. */
    int status = lbfgs(N, x, NULL, rosenbrock, progress, NULL, &param);
    lbfgs_free(x);
    if (status != LBFGS_SUCCESS) fprintf(stderr, "liblbfgs ended with status %d\n", status);
    return status != LBFGS_SUCCESS;
}
