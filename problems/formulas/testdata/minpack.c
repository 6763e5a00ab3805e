// Times cminpack's lmder on NIST's models, each with its analytic Jacobian. A request is the
// model's name, a count of repeats, the numbers of unknowns and rows, the start, and the
// columns y, x and a second x. The answer is the seconds of one fit, and its parameters.
#include <cminpack.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { most_rows = 256, most_unknowns = 9 };

static double ys[most_rows], xs[most_rows], others[most_rows];

// MODEL makes lmder's callback from statements that set the value v and its derivatives d.
// The compiler drops from each loop what that loop does not store.
#define MODEL(name, count, ...)                                                                                   \
    static int name(void *unused, int m, int n, const double *parameters, double *restrict r,                    \
                    double *restrict jacobian, int stride, int wanted) {                                         \
        double b[count + 1], d[count + 1], v;                                                                     \
        memcpy(b + 1, parameters, count * sizeof *b);                                                             \
        for (int j = 0; wanted == 1 && j < m; j++) {                                                              \
            double x = xs[j];                                                                                     \
            __VA_ARGS__;                                                                                          \
            r[j] = v - ys[j];                                                                                     \
        }                                                                                                         \
        for (int j = 0; wanted == 2 && j < m; j++) {                                                              \
            double x = xs[j];                                                                                     \
            __VA_ARGS__;                                                                                          \
            for (int i = 0; i < count; i++) jacobian[i * stride + j] = d[i + 1];                                  \
        }                                                                                                         \
        return 0;                                                                                                 \
    }

// DECAY, PEAK and WAVE add a term to v, in the parameters from i on.
#define DECAY(i) d[i] = exp(-b[i + 1] * x), v += b[i] * d[i], d[i + 1] = -x * b[i] * d[i]
#define PEAK(i) { double t = (x - b[i + 1]) / b[i + 2]; d[i] = exp(-t * t); v += b[i] * d[i]; d[i + 1] = 2 * b[i] * d[i] * t / b[i + 2]; d[i + 2] = d[i + 1] * t; }
#define WAVE(i) { double t = 2 * M_PI * x / b[i]; d[i + 1] = cos(t); d[i + 2] = sin(t); v += b[i + 1] * d[i + 1] + b[i + 2] * d[i + 2]; d[i] = (b[i + 1] * d[i + 2] - b[i + 2] * d[i + 1]) * t / b[i]; }

MODEL(bennett, 3, d[1] = pow(b[2] + x, -1 / b[3]); v = b[1] * d[1]; d[2] = -v / (b[3] * (b[2] + x)); d[3] = v * log(b[2] + x) / (b[3] * b[3]))
MODEL(misra1a, 2, double e = exp(-b[2] * x); d[1] = 1 - e; v = b[1] * d[1]; d[2] = b[1] * x * e)
MODEL(misra1b, 2, double u = 1 / (1 + b[2] * x / 2); d[1] = 1 - u * u; v = b[1] * d[1]; d[2] = b[1] * x * u * u * u)
MODEL(misra1c, 2, double u = 1 / sqrt(1 + 2 * b[2] * x); d[1] = 1 - u; v = b[1] * d[1]; d[2] = b[1] * x * u * u * u)
MODEL(misra1d, 2, double u = 1 / (1 + b[2] * x); d[1] = b[2] * x * u; v = b[1] * d[1]; d[2] = b[1] * x * u * u)
MODEL(chwirut, 3, double u = 1 / (b[2] + b[3] * x); v = exp(-b[1] * x) * u; d[1] = -x * v; d[2] = -v * u; d[3] = x * d[2])
MODEL(danwood, 2, d[1] = pow(x, b[2]); v = b[1] * d[1]; d[2] = v * log(x))
MODEL(eckerle, 3, double t = (x - b[3]) / b[2]; d[1] = exp(-t * t / 2) / b[2]; v = b[1] * d[1]; d[2] = v * (t * t - 1) / b[2]; d[3] = v * t / b[2])
MODEL(enso, 9, d[1] = 1; d[2] = cos(2 * M_PI * x / 12); d[3] = sin(2 * M_PI * x / 12); v = b[1] + b[2] * d[2] + b[3] * d[3]; WAVE(4) WAVE(7))
MODEL(gauss, 8, v = 0; DECAY(1); PEAK(3) PEAK(6))
MODEL(lanczos, 6, v = 0; DECAY(1); DECAY(3); DECAY(5))
MODEL(cubics, 7, d[1] = 1 / (1 + x * (b[5] + x * (b[6] + x * b[7]))); v = (b[1] + x * (b[2] + x * (b[3] + x * b[4]))) * d[1];
      d[2] = x * d[1]; d[3] = x * d[2]; d[4] = x * d[3]; d[5] = -v * d[2]; d[6] = -v * d[3]; d[7] = -v * d[4])
MODEL(kirby, 5, d[1] = 1 / (1 + x * (b[4] + x * b[5])); v = (b[1] + x * (b[2] + x * b[3])) * d[1]; d[2] = x * d[1]; d[3] = x * d[2]; d[4] = -v * d[2]; d[5] = -v * d[3])
MODEL(mgh09, 4, double u = 1 / (x * (x + b[3]) + b[4]); d[1] = x * (x + b[2]) * u; v = b[1] * d[1]; d[2] = b[1] * x * u; d[4] = -v * u; d[3] = x * d[4])
MODEL(mgh10, 3, double u = 1 / (x + b[3]); d[1] = exp(b[2] * u); v = b[1] * d[1]; d[2] = v * u; d[3] = -d[2] * b[2] * u)
MODEL(mgh17, 5, d[1] = 1; d[2] = exp(-x * b[4]); d[3] = exp(-x * b[5]); v = b[1] + b[2] * d[2] + b[3] * d[3]; d[4] = -x * b[2] * d[2]; d[5] = -x * b[3] * d[3])
MODEL(nelson, 3, d[1] = 1; d[2] = -x * exp(-b[3] * others[j]); v = b[1] + b[2] * d[2]; d[3] = -others[j] * b[2] * d[2])
MODEL(rat42, 3, double e = exp(b[2] - b[3] * x); d[1] = 1 / (1 + e); v = b[1] * d[1]; d[2] = -v * e * d[1]; d[3] = -x * d[2])
MODEL(rat43, 4, double e = exp(b[2] - b[3] * x); d[1] = pow(1 + e, -1 / b[4]); v = b[1] * d[1]; d[2] = -v * e / (b[4] * (1 + e)); d[3] = -x * d[2];
      d[4] = v * log(1 + e) / (b[4] * b[4]))
MODEL(roszman, 4, double t = x - b[4]; double u = 1 / (M_PI * (t * t + b[3] * b[3])); v = b[1] - b[2] * x - atan(b[3] / t) / M_PI; d[1] = 1; d[2] = -x; d[3] = -t * u; d[4] = -b[3] * u)

static const struct {
    const char *prefix;
    cminpack_funcder_mn callback;
} models[] = {
    {"Bennett", bennett}, {"BoxBOD", misra1a}, {"Chwirut", chwirut}, {"DanWood", danwood}, {"ENSO", enso}, {"Eckerle", eckerle},
    {"Gauss", gauss}, {"Hahn", cubics}, {"Kirby", kirby}, {"Lanczos", lanczos}, {"MGH09", mgh09}, {"MGH10", mgh10}, {"MGH17", mgh17},
    {"Misra1a", misra1a}, {"Misra1b", misra1b}, {"Misra1c", misra1c}, {"Misra1d", misra1d}, {"Nelson", nelson}, {"Rat42", rat42},
    {"Rat43", rat43}, {"Roszman", roszman}, {"Thurber", cubics},
};

static int read_numbers(double *numbers, int count) {
    while (count > 0 && scanf("%lf", numbers++) == 1) count--;
    return count == 0;
}

static double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec + 1e-9 * t.tv_nsec;
}

int main(void) {
    static double r[most_rows], spare[most_rows], jacobian[most_rows * most_unknowns];
    double start[most_unknowns], x[most_unknowns], work[5][most_unknowns];
    int repeats, m, n, values, jacobians, pivots[most_unknowns];
    char name[32];
    while (scanf("%31s %d %d %d", name, &repeats, &n, &m) == 4) {
        if (!read_numbers(start, n) || !read_numbers(ys, m) || !read_numbers(xs, m) || !read_numbers(others, m)) return 1;
        int model = 0;
        while (strncmp(name, models[model].prefix, strlen(models[model].prefix)) != 0) model++;
        for (int j = 0; models[model].callback == nelson && j < m; j++) ys[j] = log(ys[j]);
        double began = now();
        for (int k = 0; k < repeats; k++) {
            memcpy(x, start, sizeof x);
            lmder(models[model].callback, NULL, m, n, x, r, jacobian, m, sqrt(DBL_EPSILON), sqrt(DBL_EPSILON), 0, 10000,
                  work[0], 1, 100, 0, &values, &jacobians, pivots, work[1], work[2], work[3], work[4], spare);
        }
        printf("%.17g", (now() - began) / repeats);
        for (int i = 0; i < n; i++) printf(" %.17g", x[i]);
        printf("\n");
        fflush(stdout);
    }
    return 0;
}
