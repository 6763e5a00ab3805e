/* The chained Rosenbrock function, its usual start, and a line of its trace. */
#include <stdio.h>

enum { N = 20 };

static double rosenbrock(const double *x, double *g) {
    double f = 0;
    g[0] = 0;
    for (int i = 1; i < N; i++) {
        double a = x[i] - x[i - 1] * x[i - 1], b = 1 - x[i - 1];
        f += 100 * a * a + b * b;
        g[i - 1] -= 400 * a * x[i - 1] + 2 * b;
        g[i] = 200 * a;
    }
    return f;
}

static void start(double *x) {
    for (int i = 0; i < N; i++) x[i] = i % 2 ? 1 : -1.2;
}

static void print(const char *name, const double *v) {
    printf("\"%s\": [", name);
    for (int i = 0; i < N; i++) printf("%.17g%s", v[i], i + 1 < N ? ", " : "], ");
}

static void record(const double *x) {
    double g[N], f = rosenbrock(x, g);
    printf("{");
    print("x", x);
    print("g", g);
    printf("\"f\": %.17g}\n", f);
}
