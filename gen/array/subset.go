package array

import (
	"maps"
	"slices"

	"github.com/optbench/optbench/gen/kernel"
	"github.com/optbench/optbench/spec/formula"
)

// restriction is an "on" block. Its vectors are packed into short twins, so
// that its sweeps cost in proportion to the chosen coordinates.
type restriction struct {
	name  string
	twins map[string]string
}

// within returns the variable that stands for a vector at this point.
func (l *lowerer) within(name string) string {
	if l.subset == nil {
		return name
	}
	if l.subset.twins[name] == "" {
		class := Vector
		if l.Classes[name] == Vectors {
			class = Vectors
		}
		l.subset.twins[name] = l.fresh(name+"_on", class)
	}
	return l.subset.twins[name]
}

// restrict packs every vector that the block mentions, and unpacks every one
// that it assigns. prune drops the copies that nothing needs.
func (l *lowerer) restrict(s *formula.Stmt) {
	subset := &restriction{name: l.fresh("subset", Subset), twins: map[string]string{}}
	mask := kernel.At(l.vector(l.expr(s.Value)))
	l.emit(&Stmt{Kind: Call, Object: subset.name, Method: "Choose", Args: []*kernel.Expr{mask}, Changes: true})

	l.subset = subset
	body := l.nested(func() {
		l.known = facts{}
		l.block(s.Body)
	})
	l.subset = nil

	_, written := Effects(body...)
	for _, name := range slices.Sorted(maps.Keys(subset.twins)) {
		twin := subset.twins[name]
		pack := &Stmt{Kind: Call, Object: subset.name, Method: "Pack", Args: []*kernel.Expr{kernel.At(name)}, Fills: twin}
		if l.Classes[name] == Vectors {
			pack.Method, pack.Args = "PackAll", append(pack.Args, kernel.At(History))
		}
		l.emit(pack)
		if written[twin] {
			body = append(body, &Stmt{Kind: Call, Object: subset.name, Method: "Unpack", Args: []*kernel.Expr{kernel.At(twin)}, Fills: name})
		}
	}
	for _, inner := range body {
		l.emit(inner)
	}
}
