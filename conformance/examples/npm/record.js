// Writes the trace of a package from npm on the chained Rosenbrock function.
//
//   npm install numeric && node record.js numeric | optbench identify -

function rosenbrock(x) {
  const g = x.map(() => 0);
  let f = 0;
  for (let i = 1; i < x.length; i++) {
    const a = x[i] - x[i - 1] ** 2;
    const b = 1 - x[i - 1];
    f += 100 * a * a + b * b;
    g[i - 1] -= 400 * a * x[i - 1] + 2 * b;
    g[i] = 200 * a;
  }
  return { x, f, g };
}

const start = Array.from({ length: 20 }, (_, i) => (i % 2 ? 1 : -1.2));
const value = (x) => rosenbrock(x).f;
const gradient = (x) => rosenbrock(x).g;
const iterates = [];
const enough = (x) => iterates.push([...x]) > 100;

const packages = {
  numeric: (library) => library.uncmin(value, start, 1e-8, gradient, 1000, (_, x) => enough(x)),
  fmin(library) {
    const history = [];
    const both = (x, g) => {
      Object.assign(g, gradient(x));
      return value(x);
    };
    library.conjugateGradient(both, start, { history, maxIterations: 100 });
    iterates.push(...history.map((entry) => entry.x));
  },
  // It asks for the gradient once at each iterate, and stops only when that is small.
  "optimization-js": (library) => library.minimize_L_BFGS(value, (x) => (enough(x) ? x.map(() => 0) : gradient(x)), start),
};

const name = process.argv[2];
packages[name](require(name));
for (const x of iterates) console.log(JSON.stringify(rosenbrock(x)));
