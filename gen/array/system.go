package array

import "github.com/optbench/optbench/gen/kernel"

// factorise returns the name of a linalg.System that holds the factors of m.
func (l *lowerer) factorise(m matrix) string {
	operands := []*kernel.Expr{m.diagonal}
	for _, t := range m.stored {
		operands = append(operands, t.factor, kernel.At(t.name))
	}
	for _, t := range m.outer {
		operands = append(operands, t.factor, kernel.At(t.left), kernel.At(t.right))
	}
	return l.shared("system", operands, func() *kernel.Expr {
		name := l.fresh("system", System)
		call := func(method string, args ...*kernel.Expr) {
			l.emit(&Stmt{Kind: Call, Object: name, Method: method, Args: args, Changes: true})
		}
		call("Clear")
		for _, t := range m.stored {
			if l.Classes[t.name] == Symmetric {
				call("AddSymmetric", t.factor, kernel.At(t.name))
			} else {
				call("AddDense", t.factor, kernel.At(t.name))
			}
		}
		if !isConstant(m.diagonal, 0) {
			call("AddDiagonal", kernel.At(l.vector(m.diagonal)))
		}
		for _, t := range m.outer {
			call("AddOuter", t.factor, kernel.At(t.left), kernel.At(t.right))
		}
		call("Factorise")
		return kernel.At(name)
	}).Name
}

func (l *lowerer) solve(m matrix, v *kernel.Expr) *kernel.Expr {
	system := l.factorise(m)
	return l.shared("solve", []*kernel.Expr{kernel.At(system), v}, func() *kernel.Expr {
		right, result := kernel.At(l.vector(v)), l.fresh("solved", Vector)
		l.emit(&Stmt{Kind: Call, Object: system, Method: "Solve", Args: []*kernel.Expr{right}, Fills: result})
		return kernel.At(result)
	})
}

func (l *lowerer) diagonalOf(m matrix) *kernel.Expr {
	result := m.diagonal
	for _, t := range m.stored {
		stored := []*kernel.Expr{kernel.At(t.name)}
		result = add(result, mul(t.factor, l.shared("diagonal", stored, func() *kernel.Expr {
			s := &Stmt{Kind: Call, Method: "Diagonal", Args: stored, Fills: l.fresh("diagonal", Vector)}
			if l.Classes[t.name] == Symmetric {
				s.Object, s.Args = t.name, nil
			}
			l.emit(s)
			return kernel.At(s.Fills)
		})))
	}
	for _, t := range m.outer {
		result = add(result, mul(t.factor, mul(kernel.At(t.left), kernel.At(t.right))))
	}
	return result
}
