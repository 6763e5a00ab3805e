// Four fits by Ceres, with automatic derivatives. All the rows are one residual block, which is its fastest form.
// Each request names a model and a tolerance, for the start and the data in the files x and columns. The answer is the seconds and f.
#include <ceres/ceres.h>

#include <chrono>
#include <fstream>
#include <iostream>
#include <vector>

using std::exp, std::pow, std::sin;

std::vector<double> load(const char *path) {
    std::ifstream file(path, std::ios::binary | std::ios::ate);
    std::vector<double> values(file.tellg() / sizeof(double));
    file.seekg(0).read(reinterpret_cast<char *>(values.data()), values.size() * sizeof(double));
    return values;
}

template <class Model> struct Rows {
    Model model;
    const double *t, *y;
    int count;
    template <class T> bool operator()(const T *x, T *residuals) const {
        for (int j = 0; j < count; j++) residuals[j] = y[j] - model(x, t[j]);
        return true;
    }
};

template <int N, class Model> void fit(double tolerance, Model model) {
    std::vector<double> x = load("x"), columns = load("columns");
    int rows = columns.size() / 2;
    auto began = std::chrono::steady_clock::now();
    ceres::Problem problem;
    auto *functor = new Rows<Model>{model, columns.data(), columns.data() + rows, rows};
    problem.AddResidualBlock(new ceres::AutoDiffCostFunction<Rows<Model>, ceres::DYNAMIC, N>(functor, rows), nullptr, x.data());
    ceres::Solver::Options options;
    options.linear_solver_type = ceres::DENSE_NORMAL_CHOLESKY;
    options.function_tolerance = tolerance;
    options.logging_type = ceres::SILENT;
    ceres::Solver::Summary summary;
    ceres::Solve(options, &problem, &summary);
    std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count() << ' ' << 2 * summary.final_cost << std::endl;
}

int main() {
    std::cout.precision(17);
    std::cout << "Ceres " << CERES_VERSION_STRING << std::endl;
    auto peak = [](auto *x, double t) {
        auto z = (t - x[1]) / x[2];
        return x[0] * exp(-z * z);
    };
    std::string name;
    for (double tolerance; std::cin >> name >> tolerance;) {
        if (name == "decay") fit<5>(tolerance, [](auto *x, double t) { return x[0] * exp(-x[1] * t) + x[2] * exp(-x[3] * t) + x[4]; });
        if (name == "peaks") fit<7>(tolerance, [peak](auto *x, double t) { return peak(x, t) + peak(x + 3, t) + x[6]; });
        if (name == "hill") fit<4>(tolerance, [](auto *x, double t) { return x[0] / (1.0 + pow(x[1] / t, x[2])) + x[3]; });
        if (name == "ringing") fit<5>(tolerance, [](auto *x, double t) { return x[0] * exp(-x[1] * t) * sin(x[2] * t + x[3]) + x[4]; });
    }
}
