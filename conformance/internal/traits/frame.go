package traits

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/optbench/optbench/conformance/internal/descent/objectives"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/solvers/rt/fmath"
	"github.com/optbench/optbench/spec"
)

// frame restates a problem: x becomes turn·(stretch .* x) + shift, and f becomes factor·f + offset.
type frame struct {
	factor, offset float64
	// turn is orthogonal, and given by its rows.
	turn           [][]float64
	stretch, shift []float64
	// mixes says that an L1 term and bounds do not keep their form.
	mixes bool
}

func identity(n int) frame {
	f := frame{factor: 1, stretch: slices.Repeat([]float64{1}, n), shift: make([]float64, n)}
	for i := range n {
		f.turn = append(f.turn, make([]float64, n))
		f.turn[i][i] = 1
	}
	return f
}

// invariance is a trait that says of some frames that they make no difference.
type invariance struct {
	trait spec.Trait
	// changes each turn the identity into such a frame.
	changes []func(*frame)
	// loose compares only the direction where a search chooses the length, and allows for a small guard such as + 1e-8.
	loose bool
	// everywhere adds a problem that is not convex, on which a method's safeguards act.
	everywhere bool
	// uncarried leaves the method to build its state in the frame, from its own start.
	uncarried bool
	// dimension is the one whose units can show why the trait is lacking.
	dimension dimension
}

func timesF(factor float64) func(*frame) { return func(f *frame) { f.factor = factor } }
func timesX(factor float64) func(*frame) { return func(f *frame) { floats.Scale(factor, f.stretch) } }
func plus(offset float64) func(*frame)   { return func(f *frame) { f.offset = offset } }

func move(f *frame) {
	for i := range f.shift {
		f.shift[i] = fmath.If(i%2 == 0, 9.0, -7) + float64(i)
	}
	f.mixes = true
}

func reorder(f *frame) { f.turn = append(f.turn[1:], f.turn[0]) }

// reflect changes the sign of every so many unknowns.
func reflect(every int) func(*frame) {
	return func(f *frame) {
		for i := 0; i < len(f.turn); i += every {
			f.turn[i][i] = -1
		}
	}
}

func rotate(f *frame) { f.turn, f.mixes = objectives.Rotation(1, len(f.turn)), true }

func changeUnits(f *frame) {
	for i := range f.stretch {
		f.stretch[i] = []float64{4, 0.25, 1, 0.125, 8, 1}[i%6]
	}
}

// The factors are even powers of 2, so that neither they nor their roots round anything. The strict ones set off
// any absolute threshold down to 1e-20, and stay short of the limits of 1e±30 that stand for none.
// The offsets and shifts cost at most the six bits by which the shadows magnify rounding errors.
var invariances = []invariance{
	{trait: spec.OffsetInvariant, changes: []func(*frame){plus(40), plus(-40)}},
	{trait: spec.FScaleInvariant, changes: []func(*frame){timesF(64), timesF(1.0 / 16)}, loose: true, dimension: ofF},
	{trait: spec.StrictlyFScaleInvariant, changes: []func(*frame){timesF(0x1p70), timesF(0x1p-70)}, everywhere: true, dimension: ofF},
	{trait: spec.OriginInvariant, changes: []func(*frame){move}},
	{trait: spec.XScaleInvariant, changes: []func(*frame){timesX(16), timesX(1.0 / 16)}, loose: true, dimension: ofX},
	{trait: spec.StrictlyXScaleInvariant, changes: []func(*frame){timesX(0x1p44), timesX(0x1p-44)}, everywhere: true, dimension: ofX},
	{trait: spec.OrderInvariant, changes: []func(*frame){reorder}},
	{trait: spec.SignInvariant, changes: []func(*frame){reflect(2), reflect(1)}},
	{trait: spec.RotationInvariant, changes: []func(*frame){rotate}},
	{trait: spec.UnitInvariant, changes: []func(*frame){changeUnits}},
	{trait: spec.AffineInvariant, changes: []func(*frame){func(f *frame) { changeUnits(f); rotate(f); move(f) }}, dimension: ofX},
	{trait: spec.ScaleFreeStart, changes: []func(*frame){timesF(64), timesX(16)}, loose: true, uncarried: true},
}

// unit is the powers of x's unit and of f's in a quantity's.
type unit struct{ x, f float64 }

// scalar returns a number's image. Where the unknowns' units change apart, x's stands for their geometric mean.
func (f frame) scalar(v float64, u unit) float64 {
	logs := 0.0
	for _, s := range f.stretch {
		logs += math.Log2(s)
	}
	return v * math.Exp2(u.x*logs/float64(len(f.stretch))) * math.Pow(f.factor, u.f)
}

// vector returns the image of one that does not move with the origin.
func (f frame) vector(v []float64, u unit) []float64 {
	image, factor := make([]float64, len(v)), math.Pow(f.factor, u.f)
	for k, element := range v {
		element *= math.Pow(f.stretch[k], u.x) * factor
		for i, row := range f.turn {
			// An element may be infinite.
			if row[k] != 0 {
				image[i] += row[k] * element
			}
		}
	}
	return image
}

// sizes is vector for one whose elements have no sign, as an L1 term's weights do.
func (f frame) sizes(v []float64, u unit) []float64 {
	unsigned := f
	unsigned.turn = nil
	for _, row := range f.turn {
		unsigned.turn = append(unsigned.turn, floats.MulTo(make([]float64, len(row)), row, row))
	}
	return unsigned.vector(v, u)
}

func (f frame) point(x []float64) []float64 {
	image := f.vector(x, unit{x: 1})
	floats.Add(image, f.shift)
	return image
}

// back undoes point.
func (f frame) back(image []float64) []float64 {
	x := make([]float64, len(image))
	for i, row := range f.turn {
		floats.AddScaled(x, image[i]-f.shift[i], row)
	}
	floats.Div(x, f.stretch)
	return x
}

// rows applies vector to each row of a matrix.
func (f frame) rows(cells []float64, u unit) (image []float64) {
	for row := range slices.Chunk(cells, len(f.turn)) {
		image = append(image, f.vector(row, u)...)
	}
	return image
}

// matrix returns the image of a square one. Its sides share x's unit, and an odd power goes to the
// side that faces the unknowns: the columns of a Jacobian, and the rows of its inverse.
func (f frame) matrix(cells []float64, u unit) []float64 {
	left := math.Ceil(u.x / 2)
	return transposed(f.rows(transposed(f.rows(cells, unit{u.x - left, u.f})), unit{x: left}))
}

func transposed(cells []float64) []float64 {
	n, out := int(math.Sqrt(float64(len(cells)))), make([]float64, len(cells))
	for k, cell := range cells {
		out[k%n*n+k/n] = cell
	}
	return out
}

// bounds returns the images of a box's corners, which a reflection exchanges.
func (f frame) bounds(lower, upper []float64) (low, high []float64) {
	if lower == nil || f.mixes {
		return lower, upper
	}
	low, high = f.point(lower), f.point(upper)
	for i := range low {
		low[i], high[i] = min(low[i], high[i]), max(low[i], high[i])
	}
	return low, high
}

// even reports whether all the unknowns change their units alike.
func (f frame) even() bool { return slices.Min(f.stretch) == slices.Max(f.stretch) }

// penalty returns the image of one that holds every unknown, or nil of nil. Its prox is right only in an even frame,
// and that of one coordinate only if the frame does not mix and the penalty ignores signs.
func (f frame) penalty(p *solvers.Penalty) *solvers.Penalty {
	if p == nil {
		return nil
	}
	image, stretch := *p, f.stretch[0]
	step := f.factor / (stretch * stretch)
	image.Conjugate = nil
	image.Value = func(x []float64) float64 { return f.factor * p.Value(f.back(x)) }
	image.Prox = func(v []float64, t float64, out []float64) {
		p.Prox(f.back(v), t*step, out)
		copy(out, f.point(out))
	}
	if p.ProxOfOne != nil {
		image.ProxOfOne = func(v, t float64) float64 { return stretch * p.ProxOfOne(v/stretch, t*step) }
	}
	if p.LMO != nil {
		image.LMO = func(g, out []float64) {
			original := make([]float64, len(g))
			for i, row := range f.turn {
				floats.AddScaled(original, g[i], row)
			}
			floats.Mul(original, f.stretch)
			p.LMO(original, out)
			copy(out, f.point(out))
		}
	}
	return &image
}

// derivatives returns the units of g and of the Hessian, or of equations and their Jacobian.
func derivatives(equation bool) (first, second unit) {
	if equation {
		return unit{0, 0.5}, unit{-1, 0.5}
	}
	return unit{-1, 1}, unit{-2, 1}
}
