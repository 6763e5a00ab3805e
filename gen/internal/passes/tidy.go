package passes

import (
	"slices"

	"github.com/optbench/optbench/gen/internal/ir"
)

// largestFolded bounds, in nodes, a value that is folded into its use.
const largestFolded = 40

// Tidy drops a function's temporaries that nothing reads, and folds those that
// are read once into their use. No loop keeps its Head. It runs on every function that is written.
func Tidy(body []*ir.Stmt) []*ir.Stmt {
	body = headless(body)
	t := &tidier{written: map[*ir.Var]int{}, folded: map[*ir.Stmt]bool{}}
	t.reads, t.writes = ir.Effects(body...)
	return t.without(t.fold(t.drop(body), map[*ir.Var]definition{}))
}

// headless moves the Head and the test of each while loop into its body.
func headless(body []*ir.Stmt) []*ir.Stmt {
	return ir.Map(body, func(s *ir.Stmt) *ir.Stmt {
		if s = s.MapNested(headless); len(s.Head) > 0 {
			exit := ir.When(ir.New(ir.Not, s.Value), &ir.Stmt{Kind: ir.Break})
			s.Head, s.Value, s.Body = nil, ir.Bool(true), slices.Concat(s.Head, []*ir.Stmt{exit}, s.Body)
		}
		return s
	})
}

type tidier struct {
	reads, writes ir.Vars
	// clock counts the statements so far, and written holds its value at each variable's last write.
	clock   int
	written map[*ir.Var]int
	folded  map[*ir.Stmt]bool
}

type definition struct {
	*ir.Stmt
	time int
}

func (t *tidier) drop(body []*ir.Stmt) (kept []*ir.Stmt) {
	for _, s := range slices.Backward(body) {
		if s.Kind != ir.Set || s.Target == nil || s.Target.Root() == nil || !s.Target.Root().Temporary || t.reads.Has(s.Target.Root()) {
			kept = append(kept, s.MapNested(t.drop))
			continue
		}
		read, _ := ir.Effects(s)
		for v, count := range read {
			t.reads[v] -= count
		}
	}
	slices.Reverse(kept)
	return kept
}

// fold takes the definitions that may be folded into body, which are none from outside a loop.
func (t *tidier) fold(body []*ir.Stmt, waiting map[*ir.Var]definition) []*ir.Stmt {
	return ir.Map(body, func(s *ir.Stmt) *ir.Stmt {
		value, inner := s.Value, waiting
		if s.Kind == ir.Set || s.Kind == ir.If || s.Kind == ir.Return {
			value = value.Replace(func(e *ir.Expr) *ir.Expr { return t.take(waiting[e]) })
		} else {
			inner = map[*ir.Var]definition{}
		}
		s = s.MapNested(func(nested []*ir.Stmt) []*ir.Stmt { return t.fold(nested, inner) })
		s.Value = value
		t.clock++
		_, written := ir.Effects(&ir.Stmt{Target: s.Target, Value: ir.List(s.Value.Items()...), Steps: s.Steps})
		for v := range written {
			t.written[v] = t.clock
		}
		if v := s.Target; s.Kind == ir.Set && v != nil && v.Temporary && (v.Type == ir.Number || v.Type == ir.Truth) && t.reads[v] == 1 && t.writes[v] == 1 {
			waiting[v] = definition{s, t.clock}
		}
		return s
	})
}

// take returns the value of d, unless that is too large or has changed since.
func (t *tidier) take(d definition) *ir.Expr {
	if d.Stmt == nil {
		return nil
	}
	stale := false
	d.Value.Walk(func(e *ir.Expr) { stale = stale || t.written[e] > d.time })
	if stale || !d.Value.Fits(largestFolded) {
		return nil
	}
	t.folded[d.Stmt] = true
	return d.Value
}

func (t *tidier) without(body []*ir.Stmt) (kept []*ir.Stmt) {
	for _, s := range body {
		if !t.folded[s] {
			kept = append(kept, s.MapNested(t.without))
		}
	}
	return kept
}
