package formula

import (
	"fmt"
	"math/bits"
)

// Routine is the Code of a function that is computed from u by a list of assignments, of which the last gives the value.
// It has no branch, so that the one text serves Go and every instruction set. Each polynomial is a weighted
// minimax fit, by Lawson's iteration, and adds under a fifth of a unit in the last place.
type Routine string

// polynomial writes one by Estrin's scheme, whose chain of dependent operations is short. The coefficients come lowest first.
func polynomial(x string, c ...float64) Routine {
	if len(c) == 1 {
		return Routine(fmt.Sprint("(", c[0], ")"))
	}
	half := 1 << (bits.Len(uint(len(c)-1)) - 1)
	return Routine(fmt.Sprintf("(%s + %s*%s^%d)", polynomial(x, c[:half]...), polynomial(x, c[half:]...), x, half))
}

// quadrants takes k quarter turns from u, by Cody and Waite's method. Adding 1.5·2⁵² rounds to a whole number. The
// first three parts of π/2 have 27 bits, so their products with either part of k are exact. Of a and b, one is 0 and one ±1.
var quadrants = `
k = u*0.6366197723675814 + 6755399441055744 - 6755399441055744
high = k + 1.5*2^64*2^12 - 1.5*2^64*2^12
low = k - high
rest = u - high*1.570796325802803 - low*1.570796325802803 - high*9.920935739593517e-10 - low*9.920935739593517e-10
r = rest - k*5.721188709663575e-18 - k*1.6446256936324258e-26 if abs(u) <= 1e14 else 0/0
z = r*r
sine = r + r*z*` + polynomial("z", -0.16666666666666616, 0.008333333333318472, -0.00019841269826607292,
	2.755731257106361e-06, -2.505058162210804e-08, 1.5886538172203105e-10) + `
cosine = 1 + (z^2*` + polynomial("z", 0.04166666666666657, -0.0013888888888868777, 2.4801587286091918e-05,
	-2.7557313362601887e-07, 2.0875587823737504e-09, -1.1352608068428448e-11) + ` - z/2)
q = k - (k + 1.5*2^54 - 1.5*2^54)
a = 1 - abs(q)
b = q*(1 + a)
`

var (
	sine    = quadrants + "value = a*sine + b*cosine"
	cosine  = quadrants + "value = a*cosine - b*sine"
	tangent = quadrants + "value = (a*sine + b*cosine)/(a*cosine - b*sine)"
)

// arctangent turns the angle back by none, one or two eighths of a turn. The second part of π/4 is what the first lacks.
var arctangent = `
a = abs(u)
eighths = 2 if a > 2 else 1 if a > 0.5 else 0
r = (-1 if a > 2 else a - eighths)/(a if a > 2 else 1 + eighths*a)
z = r*r
series = ` + polynomial("z", -0.33333333333333315, 0.19999999999993423, -0.14285714284975778, 0.11111111069274553,
	-0.09090907689684714, 0.07692277435494047, -0.06666223229093877, 0.058778056077703054, -0.05230009886009198,
	0.04589458868750337, -0.03711953226623091, 0.02365687119103006, -0.008367274397472837) + `
size = eighths*0.7853981633974483 + (r + (r*z*series + eighths*3.061616997868383e-17))
value = -size if u < 0 else size`

var exponentialLessOne = `
series = ` + polynomial("u", 0.16666666666666646, 0.04166666666666663, 0.00833333333334022, 0.0013888888888898107,
	0.00019841269833302866, 2.4801587293099218e-05, 2.7557323452028047e-06, 2.7557323003481765e-07,
	2.5050975561941343e-08, 2.0875877722189083e-09, 1.6208141278908547e-10, 1.1573671498248125e-11) + `
value = u + u^2*(0.5 + u*series) if abs(u) < 0.75 else exp(u) - 1`

// These two share their exponentials with their derivatives.
var (
	hyperbolicTangent = `
z = u*u
series = ` + polynomial("z", -0.3333333333333235, 0.1333333333317334, -0.053968253878208215, 0.021869486022641455,
		-0.008863195111266509, 0.0035917243474217733, -0.0014532386803350471, 0.0005791992690238626,
		-0.00021040004211586916, 5.1086461426626175e-05) + `
e = exp(-abs(2*u))
size = 1 - 2*e/(1 + e)
value = u + u*z*series if abs(u) < 0.55 else -size if u < 0 else size`

	errorFunction = `
z = u*u
series = ` + polynomial("z", 0.12837916709551256, -0.3761263890318355, 0.11283791670945247, -0.026866170643275126,
		0.0052239776074150075, -0.0008548325989313083, 0.00012055295309615569, -1.4924744464755018e-05,
		1.6447515344380736e-06, -1.6209158854142053e-07, 1.3722905689729363e-08, -7.801062599140802e-10) + `
a = min(6, abs(u))
t = (a - 3)/(a + 3)
size = 1 - exp(-z)*` + polynomial("t", 0.17900115118138982, -0.3262335600430401, 0.24560380171248564, -0.15011593649541946,
		0.07166583725451137, -0.02439249928399293, 0.004269131537445953, 0.0007076923465885802, -0.0005973834669950369,
		4.4030861729989025e-05, 6.090659377863149e-05, -1.836265138856194e-05, -1.429666676454552e-05, -2.212739149207344e-06) + `
value = u + u*series if z < 1 else -size if u < 0 else size`
)

// Steps returns those of a function whose Code is a Routine, or nil.
func (f *Function) Steps() []*Stmt {
	text, isRoutine := f.Code.(Routine)
	if !isRoutine {
		return nil
	}
	return Must(ParseBlock(string(text), (&Source{f.Name, string(text)}).At))
}

// IsRoutine reports whether its Code is one.
func (f *Function) IsRoutine() bool {
	_, is := f.Code.(Routine)
	return is
}
