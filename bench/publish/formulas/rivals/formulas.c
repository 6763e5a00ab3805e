// The value and gradient of six formulas, as a careful programmer writes them in plain C.
// Each request names one and a number of calls, at the point and on the data in the files x and columns.
// The answer is the seconds for one call, f, and Σ g·x.
#define _GNU_SOURCE
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const double *t, *y;
static long rows;

static double chained(long n, const double *restrict x, double *restrict g) {
    double f = 0, carried = 0;
    for (long i = 0; i < n - 1; i++) {
        double u = x[i + 1] - x[i] * x[i], v = 1 - x[i];
        f += 100 * u * u + v * v;
        g[i] = carried - 400 * u * x[i] - 2 * v;
        carried = 200 * u;
    }
    g[n - 1] = carried;
    return f;
}

static double paired(long n, const double *restrict x, double *restrict g) {
    double f = 0;
    for (long i = 0; i < n; i += 2) {
        double u = x[i + 1] - x[i] * x[i], v = 1 - x[i];
        f += 100 * u * u + v * v;
        g[i] = -400 * u * x[i] - 2 * v;
        g[i + 1] = 200 * u;
    }
    return f;
}

static double banded(long n, const double *restrict x, double *restrict g) {
    double f = 0;
    memset(g, 0, n * sizeof *g);
    for (long i = 0; i < n; i++) {
        double r = (3 - 2 * x[i]) * x[i] - (i > 0 ? x[i - 1] : 0) - 2 * (i < n - 1 ? x[i + 1] : 0) + 1;
        f += r * r;
        g[i] += 2 * r * (3 - 4 * x[i]);
        if (i > 0) g[i - 1] -= 2 * r;
        if (i < n - 1) g[i + 1] -= 4 * r;
    }
    return f;
}

static double charges(long n, const double *restrict x, double *restrict g) {
    double f = 0;
    for (long i = 0; i < n; i++) {
        double own = 2 * x[i];
        f += x[i] * x[i];
        for (long j = 0; j < i; j++) {
            double d = x[i] - x[j], near = 1 / sqrt(0.01 + d * d), force = d * near * near * near;
            f += near;
            own -= force;
            g[j] += force;
        }
        g[i] = own;
    }
    return f;
}

static double waves(long n, const double *restrict x, double *restrict g) {
    double f = 0, carried = 0;
    for (long i = 0; i < n - 1; i++) {
        double sine, cosine, bent = tanh(x[i] / (i + 1));
        sincos(x[i] * x[i] - x[i + 1] / 2, &sine, &cosine);
        f += cosine + bent;
        g[i] = carried - 2 * x[i] * sine + (1 - bent * bent) / (i + 1);
        carried = sine / 2;
    }
    g[n - 1] = carried;
    return f;
}

static double survival(long n, const double *restrict x, double *restrict g) {
    double f = -rows * log(x[0]), sums[4] = {-rows / x[0]};
    for (long j = 0; j < rows; j++) {
        double z = x[3] * y[j], curve = erf(z), u = t[j] / exp(x[1] + x[2] * curve);
        double power = pow(u, x[0]), logarithm = log(u), slope = x[0] * (1 - power);
        f += power - x[0] * logarithm;
        sums[0] += (power - 1) * logarithm;
        sums[1] += slope;
        sums[2] += slope * curve;
        sums[3] += slope * x[2] * M_2_SQRTPI * exp(-z * z) * y[j];
    }
    memcpy(g, sums, n * sizeof *g);
    return f;
}

static double *load(const char *path, long *count) {
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, 0, SEEK_END)) exit(1);
    *count = ftell(file) / sizeof(double);
    double *values = malloc(*count * sizeof *values + 1);
    rewind(file);
    if (fread(values, sizeof *values, *count, file) != (size_t)*count) exit(1);
    fclose(file);
    return values;
}

static double now(void) {
    struct timespec at;
    clock_gettime(CLOCK_MONOTONIC, &at);
    return at.tv_sec + at.tv_nsec / 1e9;
}

int main(void) {
    struct { const char *name; double (*eval)(long, const double *, double *); } kinds[] = {
        {"chained", chained}, {"paired", paired}, {"banded", banded}, {"charges", charges}, {"waves", waves}, {"survival", survival}};
    char name[32];
    int calls;
    printf("%s\n", __VERSION__);
    while (fflush(stdout) == 0 && scanf("%31s %d", name, &calls) == 2) {
        long n;
        double *x = load("x", &n), *g = calloc(n, sizeof *g), *columns = load("columns", &rows), f = 0, along = 0;
        rows /= 2, t = columns, y = columns + rows;
        double (*volatile eval)(long, const double *, double *) = NULL;
        for (size_t k = 0; k < sizeof kinds / sizeof *kinds; k++)
            if (strcmp(name, kinds[k].name) == 0) eval = kinds[k].eval;
        eval(n, x, g);
        double began = now();
        for (int k = 0; k < calls; k++) f = eval(n, x, g);
        double seconds = (now() - began) / calls;
        for (long i = 0; i < n; i++) along += g[i] * x[i];
        printf("%.6g %.17g %.17g\n", seconds, f, along);
        free(x), free(g), free(columns);
    }
}
