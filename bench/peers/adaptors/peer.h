/* A peer's side of protocol 1 (docs/peers.md), for adaptors in C and C++. */
#include <fcntl.h>
#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* The last message from optbench: one flat JSON object. */
static char message[4096];

static int receive(void) { return fgets(message, sizeof message, stdin) != NULL; }

/* field finds the text of a key's value in the last message, or NULL. */
static const char *field(const char *key) {
    char quoted[64];
    snprintf(quoted, sizeof quoted, "\"%s\":", key);
    const char *at = strstr(message, quoted);
    return at ? at + strlen(quoted) : NULL;
}

static double number(const char *key, double otherwise) {
    return field(key) ? strtod(field(key), NULL) : otherwise;
}

static int equals(const char *key, const char *json) {
    return field(key) && strncmp(field(key), json, strlen(json)) == 0;
}

static void die(const char *what) {
    perror(what);
    exit(1);
}

/* messages, unless it is NULL, takes the place of standard output. */
static FILE *messages;

static void say(const char *format, ...) {
    FILE *out = messages ? messages : stdout;
    va_list arguments;
    va_start(arguments, format);
    vfprintf(out, format, arguments);
    va_end(arguments);
    fputc('\n', out);
    fflush(out);
}

static void refuse(const char *reason) {
    say("{\"type\":\"refused\",\"reason\":\"%s\"}", reason);
    exit(0);
}

static double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec + 1e-9 * t.tv_nsec;
}

static void *allocate(size_t count, size_t size) {
    void *p = calloc(count + 1, size);
    if (!p) die("calloc");
    return p;
}

/* transfer reads or writes the whole of an array file. */
static void transfer(const char *name, void *data, size_t bytes, int writing) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", getenv("OPTBENCH_ARRAYS"), name);
    int fd = open(path, writing ? O_WRONLY | O_CREAT : O_RDONLY, 0600);
    if (fd < 0) die(path);
    for (char *p = (char *)data; bytes > 0;) {
        ssize_t moved = writing ? write(fd, p, bytes) : read(fd, p, bytes);
        if (moved <= 0) die(path);
        p += moved;
        bytes -= moved;
    }
    close(fd);
}

static void *load(const char *name, size_t count, size_t size) {
    void *p = allocate(count, size);
    transfer(name, p, count * size, 0);
    return p;
}

/* The problem, from the first message. Only a linear model has data. */
static struct {
    int n, penalised, rows, cols, linear, logistic;
    unsigned seed;
    double l1, l2, *start, *b, *values;
    int64_t *offsets; /* NULL for dense data */
    int32_t *columns;
} problem;

/* take_problem reads the last message, which is a problem. */
static void take_problem(void) {
    problem.seed = fmod(number("seed", 1), UINT32_MAX);
    problem.n = number("n", 0);
    problem.penalised = number("penalised", 0);
    problem.l1 = number("l1", 0);
    problem.start = (double *)load("start", problem.n, sizeof(double));
    problem.logistic = equals("loss", "\"logistic\"");
    problem.linear = problem.logistic || equals("loss", "\"squares\"");
    if (!problem.linear) return;

    problem.rows = number("rows", 0);
    problem.cols = number("cols", 0);
    problem.l2 = number("l2", 0);
    problem.b = (double *)load("b", problem.rows, sizeof(double));
    size_t cells = (size_t)problem.rows * problem.cols;
    if (equals("sparse", "true")) {
        problem.offsets = (int64_t *)load("offsets", problem.rows + 1, sizeof(int64_t));
        cells = problem.offsets[problem.rows];
        problem.columns = (int32_t *)load("columns", cells, sizeof(int32_t));
    }
    problem.values = (double *)load("values", cells, sizeof(double));
}

/* ask has optbench write f(x), and then its gradient, to the n+1 values of fg. */
static void ask(const double *x, double *fg) {
    transfer("x", (double *)x, problem.n * sizeof *x, 1);
    say("{\"type\":\"evaluate\"}");
    if (!receive()) exit(1);
    transfer("fg", fg, (problem.n + 1) * sizeof *fg, 0);
}
