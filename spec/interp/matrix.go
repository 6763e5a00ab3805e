package interp

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/optbench/optbench/spec/formula"
)

// product multiplies two values, neither of them a scalar.
func (m *Machine) product(a, b Value) Value {
	if a.Shape == formula.Row && b.Shape == formula.Vector {
		return m.sum(zip(a, b, formula.ElemMul.Of))
	}
	v := multiply(a, b)
	if m.noise == 0 {
		return v
	}
	return m.Round(v, multiply(a.apply(math.Abs), b.apply(math.Abs)))
}

func multiply(a, b Value) Value {
	if a.Shape == formula.Vector {
		n := len(a.Data)
		out := Value{formula.Matrix, make([]float64, n*n)}
		for i := range out.Data {
			out.Data[i] = a.Data[i/n] * b.Data[i%n]
		}
		return out
	}
	var p mat.Dense
	p.Mul(a.dense(), b.dense())
	if a.Shape == formula.Row {
		return Value{formula.Row, p.RawMatrix().Data}
	}
	return Value{b.Shape, p.RawMatrix().Data}
}

func transpose(v Value) Value {
	switch v.Shape {
	case formula.Vector:
		v.Shape = formula.Row
	case formula.Row:
		v.Shape = formula.Vector
	case formula.Matrix:
		n := v.side()
		return tabulate(v, func(i int) float64 { return v.Data[i%n*n+i/n] })
	}
	return v
}

func symmetric(a Value) Value {
	return zip(a, transpose(a), func(a, b float64) float64 { return (a + b) / 2 })
}

// diagonal makes a matrix of a vector, or a vector of a matrix's diagonal.
func diagonal(v Value) Value {
	if v.Shape == formula.Matrix {
		n := v.side()
		out := make([]float64, n)
		for i := range out {
			out[i] = v.Data[i*n+i]
		}
		return Value{formula.Vector, out}
	}
	n := len(v.Data)
	out := make([]float64, n*n)
	for i, a := range v.Data {
		out[i*n+i] = a
	}
	return Value{formula.Matrix, out}
}

// factorised returns the symmetric part of a as a factorisation sees it. The
// backward error of Cholesky's is of order eps·√(aᵢᵢaⱼⱼ) in each cell (Higham,
// Accuracy and Stability of Numerical Algorithms, theorem 10.5).
func (m *Machine) factorised(a Value) Value {
	if m.noise != 0 {
		root := diagonal(a).apply(func(a float64) float64 { return math.Sqrt(math.Abs(a)) })
		a = m.Round(a, zip(a, multiply(root, transpose(root)), math.Hypot))
	}
	return symmetric(a)
}

// cholesky returns nil unless the symmetric matrix a is positive definite.
func cholesky(a Value) *mat.Cholesky {
	var c mat.Cholesky
	if slices.ContainsFunc(a.Data, math.IsNaN) || !c.Factorize(mat.NewSymDense(a.side(), a.Data)) {
		return nil
	}
	return &c
}

// cholesky keeps its last result, since a mixture's rows ask about one matrix in turn.
func (m *Machine) cholesky(a Value) *mat.Cholesky {
	if !slices.Equal(a.Data, m.factored.Data) {
		m.factored, m.factor = a, cholesky(a)
	}
	return m.factor
}

// solve returns NaNs for a singular matrix.
func (m *Machine) solve(a, b Value) Value {
	if b.Shape == formula.Matrix {
		var columns []float64
		for column := range slices.Chunk(transpose(b).Data, b.side()) {
			columns = append(columns, m.solve(a, Vector(column)).Data...)
		}
		return transpose(Value{formula.Matrix, columns})
	}
	a = m.factorised(a)
	x, rhs := mat.NewVecDense(len(b.Data), nil), mat.NewVecDense(len(b.Data), b.Data)
	if c := m.cholesky(a); c != nil {
		_ = c.SolveVecTo(x, rhs) // the only error is a warning of ill condition
	} else {
		var lu mat.LU
		lu.Factorize(a.dense())
		var condition mat.Condition
		if errors.As(lu.SolveVecTo(x, false, rhs), &condition) && math.IsInf(float64(condition), 1) {
			return m.fill(Scalar(math.NaN()))
		}
	}
	v := Value{formula.Vector, x.RawVector().Data}
	return m.Round(v, v)
}

// atLeast raises a's eigenvalues to 1, in the units where diag(floor) is I.
func (m *Machine) atLeast(a, floor Value) Value {
	a = m.factorised(a)
	if slices.Equal(diagonal(diagonal(a)).Data, a.Data) {
		return diagonal(zip(diagonal(a), floor, math.Max))
	}
	if !(slices.Min(floor.Data) > 0) || cholesky(zip(a, diagonal(floor), formula.Sub.Of)) != nil {
		return a
	}
	root := floor.apply(math.Sqrt)
	scaled := zip(a, multiply(root, transpose(root)), formula.Div.Of)
	var eigen mat.EigenSym
	if size := mat.Norm(scaled.dense(), 1); !(size < math.Inf(1)) || !eigen.Factorize(mat.NewSymDense(m.N, scaled.Data), true) {
		return a.apply(func(float64) float64 { return math.NaN() })
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	for k, value := range eigen.Values(nil) {
		v := zip(Vector(mat.Col(nil, k, &vectors)), root, formula.Mul.Of)
		a = zip(a, multiply(v, transpose(v)), func(a, vv float64) float64 { return a + max(1-value, 0)*vv })
	}
	return m.factorised(a)
}
