"""Models that people fit, with the raw units and sizes in which they come.

A formula is in optbench's language, which differs from Python's only in ^. An unknown's true value is drawn from an
expression in T and Y, the scales of the predictor and the response, and u(low, high), which is uniform in its logarithm.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Family:
    name: str
    # A "model" has y on its left. A "likelihood" is the term of one row. "equations" have ; between, and read k[1], k[2], k[3].
    kind: str
    formula: str
    truth: dict[str, str]
    # For a model, where t lies; for a likelihood, how y is drawn; for equations, the constants k.
    data: str = "even"
    # The unknowns of which the data can fix only a combination.
    redundant: tuple[str, ...] = ()


def model(name: str, formula: str, data: str = "even", redundant: tuple[str, ...] = (), **truth: str) -> Family:
    return Family(name, "model", formula, truth, data, redundant)


def likelihood(name: str, formula: str, data: str, **truth: str) -> Family:
    return Family(name, "likelihood", formula, truth, data)


def equations(name: str, formula: str, unknowns: str, data: str) -> Family:
    return Family(name, "equations", formula, dict.fromkeys(unknowns.split(), "1"), data)


RATE, PLACE, WIDTH, BASE = "u(2, 8)/T", "u(.3, .7)*T", "u(.05, .15)*T", "u(.05, 2)*Y"

# The search for starts was tuned on these, with seeds below 100.
TUNED = [
    model("decay", "a*exp(-b*t)", a="Y", b=RATE),
    model("offset-decay", "a*exp(-b*t) + c", a="Y", b=RATE, c=BASE),
    model("two-decays", "a*exp(-b*t) + c*exp(-d*t)", a="Y", b="u(10, 20)/T", c="u(.3, 1)*Y", d="u(1, 2)/T"),
    model("growth", "a*exp(b*t)", a="Y", b="u(1, 5)/T"),
    model("logistic", "a/(1 + exp(-b*(t - c)))", a="Y", b="u(6, 20)/T", c=PLACE),
    model("gompertz", "a*exp(-b*exp(-c*t))", a="Y", b="u(2, 10)", c="u(4, 8)/T"),
    model("michaelis-menten", "a*t/(b + t)", a="Y", b="u(.05, .5)*T"),
    model("four-parameter", "d + (a - d)/(1 + (t/c)^b)", "doses", a="Y", b="u(.7, 3)", c="u(.01, .1)*T", d="u(.02, .3)*Y"),
    model("gaussian", "a*exp(-(t - b)^2/(2*c^2))", a="Y", b=PLACE, c=WIDTH),
    model("lorentzian", "a/(1 + ((t - b)/c)^2) + d", a="Y", b=PLACE, c=WIDTH, d=BASE),
    model("power", "a*t^b", a="Y/T", b="u(.3, 3)"),
    model("offset-power", "a*t^b + c", a="Y/T**1.5", b="u(1.2, 2)", c=BASE),
    model("sine", "a*sin(b*t + c) + d", a="Y", b="u(6, 20)/T", c="u(.1, 6)", d=BASE),
    model("arrhenius", "a*exp(-b/t)", "kelvin", a="Y*1e6", b="u(2000, 9000)"),
    model("two-factors", "a*b*exp(-c*t)", redundant=("a", "b"), a="Y", b="2", c=RATE),
    likelihood("normal", "log(s) + (y - m)^2/(2*s^2)", "r.normal(m, s, n)", m="Y", s="u(.05, 1)*Y"),
    likelihood("weibull", "(y/s)^k - log(k/s) - (k - 1)*log(y/s)", "s*r.weibull(k, n)", k="u(.7, 4)", s="T"),
    likelihood("gamma", "lgamma(k) + k*log(s) - (k - 1)*log(y) + y/s", "r.gamma(k, s, n)", k="u(1, 20)", s="Y"),
    equations("weak-acid", "h*oh - k[1]; h*a - k[2]*(k[3] - a); h - a - oh", "h a oh", "[1e-14, u(1e-10, 1e-2), u(1e-4, 1)]"),
    equations("solubility", "s*(k[2] + 2*s)^2 - k[1]", "s", "[u(1e-50, 1e-5), u(1e-9, .1), 1]"),
]

HELD_OUT = [
    model("saturation", "a*(1 - exp(-t/b))", a="Y", b="u(.1, .5)*T"),
    model("stretched", "a*exp(-(t/b)^c)", a="Y", b="u(.15, .5)*T", c="u(.5, 2)"),
    model("bateman", "a*(exp(-b*t) - exp(-c*t))", a="Y", b="u(2, 4)/T", c="u(10, 25)/T"),
    model("bertalanffy", "a*(1 - exp(-b*(t + c)))", a="Y", b="u(2, 5)/T", c="u(.01, .1)*T"),
    model("verhulst", "a*b*exp(c*t)/(a + b*(exp(c*t) - 1))", a="Y", b="u(.01, .1)*Y", c="u(6, 12)/T"),
    model("hill", "a*t^b/(c^b + t^b)", "doses", a="Y", b="u(.8, 3)", c="u(.01, .1)*T"),
    model("inhibition", "a*t/(b + t + t^2/c)", "doses", a="Y", b="u(.01, .03)*T", c="u(.1, .4)*T"),
    model("peak-on-slope", "a*exp(-((t - b)/c)^2) + d + e*t", a="Y", b=PLACE, c="u(.08, .2)*T", d=BASE, e="u(.1, .5)*Y/T"),
    model("two-peaks", "a*exp(-((t - b)/c)^2) + d*exp(-((t - e)/f)^2)",
          a="Y", b="u(.2, .35)*T", c="u(.08, .12)*T", d="u(.4, 2)*Y", e="u(.6, .8)*T", f="u(.08, .12)*T"),
    model("log-normal", "a/t*exp(-(log(t) - b)^2/(2*c^2))", a="Y*T", b="log(u(.2, .4)*T)", c="u(.3, .7)"),
    model("cut-off-power", "a*t^b*exp(-t/c)", a="Y", b="u(.5, 2)", c="u(.1, .3)*T"),
    model("damped-wave", "a*exp(-b*t)*cos(c*t)", a="Y", b="u(1, 3)/T", c="u(8, 20)/T"),
    model("boom", "a/(1 + exp((b - t)/c))", "years", a="Y", b="1950 + u(25, 45)", c="u(3, 10)"),
    model("antoine", "exp(a - b/(t + c))", "kelvin", a="u(14, 17)", b="u(2500, 4000)", c="-u(30, 60)"),
    model("shifted-decay", "a*exp(-b*(t - c)) + d", redundant=("a", "c"), a="Y", b=RATE, c="T/10", d=BASE),
    likelihood("gumbel", "log(s) + (y - m)/s + exp(-(y - m)/s)", "r.gumbel(m, s, n)", m="Y", s="u(.05, .5)*Y"),
    likelihood("beta", "lgamma(a) + lgamma(b) - lgamma(a + b) - (a - 1)*log(y) - (b - 1)*log(1 - y)", "r.beta(a, b, n)", a="u(1.5, 30)", b="u(1.5, 30)"),
    likelihood("poisson", "exp(a + b*t) - y*(a + b*t)", "r.poisson(exp(a + b*t))", a="u(1, 7)", b="u(.5, 3)/T"),
    equations("binding", "p*l - k[1]*c; p + c - k[2]; l + c - k[3]", "p l c", "[u(1e-12, 1e-4), u(1e-9, 1e-5), u(1e-9, 1e-3)]"),
    equations("van-der-waals", "(k[1] + .364/v^2)*(v - 4.27e-5) - 8.314*k[2]", "v", "[u(1e4, 1e8), u(320, 900), 1]"),
]
