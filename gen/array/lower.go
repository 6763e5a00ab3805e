package array

import (
	"maps"

	"github.com/optbench/optbench/gen/kernel"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec"
	"github.com/optbench/optbench/spec/formula"
)

// lowerer turns formulas into statements that each do one thing: a sweep has a
// single step, and every reduction and matrix product has a variable of its own.
type lowerer struct {
	*Program
	out   []*Stmt
	known facts
	err   error

	source      *formula.Stmt
	entry       string
	pinned      map[string]float64
	assignments map[string]int

	slots     map[string]string
	subset    *restriction
	shorthand map[string]matrix
	carried   map[string]carried
}

func lower(s *spec.Solver, driver Driver) (*Program, error) {
	l := newLowerer(s, driver)
	after := map[string]facts{}
	for _, entry := range driver.Entries {
		l.out, l.entry, l.known = nil, entry.Name, facts{}
		maps.Copy(l.known, after[entry.After])
		for _, name := range entry.Changed {
			l.known.forget(Names{name: true})
		}
		if entry.Starts && s.History != nil {
			l.emit(&Stmt{Kind: Call, Object: History, Method: "Clear", Changes: true})
		}
		if entry.Asks {
			l.emit(&Stmt{Kind: Call, Name: "hessian", Object: Oracle, Method: "Hessian"})
			l.emit(&Stmt{Kind: Call, Name: "curvature", Object: Oracle, Method: "Curvature"})
		}
		l.carrying(func() { l.block(s.Block(entry.Name)) })
		l.Bodies[entry.Name], after[entry.Name] = l.out, l.known
	}
	l.startCarried()
	return l.Program, l.err
}

func newLowerer(s *spec.Solver, driver Driver) *lowerer {
	l := &lowerer{
		Program: &Program{
			Driver: driver, Bodies: map[string][]*Stmt{}, Ranks: map[string]int{},
			Classes: map[string]Class{History: Ring, "hessian": View, "curvature": View},
			taken:   Names{"n": true}, differences: Names{},
		},
		pinned: map[string]float64{}, assignments: map[string]int{},
		slots: map[string]string{}, shorthand: map[string]matrix{}, carried: map[string]carried{},
	}
	for name := range driver.Fields {
		l.taken[name] = true
	}
	for _, p := range s.Params {
		l.taken[p.Name] = true
		if p.Pinned {
			l.pinned[p.Name] = p.Default
		}
	}
	for _, v := range s.State {
		if v.Shape == formula.Matrix {
			l.Classes[v.Name] = Symmetric
		}
	}
	if s.History != nil {
		l.declareHistory(s.History)
	}
	for _, b := range s.Blocks {
		for _, name := range assigned(b.Body) {
			l.taken[name] = true
			l.assignments[name]++
		}
	}
	return l
}

// assigned lists the target of every assignment in body.
func assigned(body []*formula.Stmt) (names []string) {
	formula.WalkBlock(body, func(s *formula.Stmt) bool {
		switch s.Kind {
		case formula.Assign:
			names = append(names, s.Target.Name)
		case formula.Remember:
			names = append(names, History)
		}
		return true
	})
	return names
}

func (l *lowerer) failf(format string, args ...any) {
	if l.err == nil {
		l.err = formula.Errorf(l.source.Pos, format, args...)
	}
}

func (l *lowerer) emit(s *Stmt) {
	l.out = append(l.out, s)
	_, writes := Effects(s)
	l.known.forget(writes)
}

// nested returns the statements that f emits, and drops what f learnt.
func (l *lowerer) nested(f func()) []*Stmt {
	out, known := l.out, l.known
	l.out, l.known = nil, maps.Clone(known)
	f()
	body := l.out
	l.out, l.known = out, known
	return body
}

func (l *lowerer) block(body []*formula.Stmt) {
	for _, s := range body {
		l.source = s
		switch s.Kind {
		case formula.Assign:
			l.assign(s.Target, s.Value)
		case formula.If:
			l.guard(s)
		case formula.While:
			l.while(s)
		case formula.For:
			l.overHistory(s)
		case formula.Remember:
			l.remember(s)
		case formula.On:
			l.restrict(s)
		}
	}
}

func (l *lowerer) assign(target, value *formula.Expr) {
	name := target.Name
	switch {
	case l.Classes[name] == Symmetric:
		l.assignSymmetric(name, l.matrix(value))
	case value.Shape == formula.Matrix:
		l.shorthand[name] = l.frozen(l.matrix(value))
	case target.Op == formula.Index:
		l.Classes[name] = Numbers
		l.set(l.indexed(target), l.expr(value))
	case perCoordinate(target) || perCoordinate(value):
		l.Classes[name] = Vector
		l.store(l.within(name), l.expr(value))
	default:
		l.set(name, l.expr(value))
	}
}

func perCoordinate(e *formula.Expr) bool {
	return e.Shape == formula.Vector || e.Shape == formula.Row || e.Shape == formula.Mask
}

func (l *lowerer) set(name string, value *kernel.Expr) {
	l.emit(&Stmt{Kind: Set, Name: name, Value: asNumber(value)})
}

func (l *lowerer) store(name string, value *kernel.Expr) {
	l.sweep(kernel.Store, name, value)
	l.known.define(name, value)
}

func (l *lowerer) sweep(action kernel.Action, name string, value *kernel.Expr) {
	step := Step{Step: kernel.Step{Action: action, Name: name, Value: asNumber(value)}}
	if l.source != nil {
		step.Formula = headline(l.source)
	}
	s := &Stmt{Kind: Sweep, Steps: []Step{step}}
	if l.subset != nil {
		s.Object = l.subset.name
	}
	l.emit(s)
}

func (l *lowerer) guard(s *formula.Stmt) {
	condition := l.expr(s.Value)
	if holds, known := constantTruth(condition); known {
		if holds {
			l.block(s.Body)
		} else {
			l.block(s.Else)
		}
		return
	}
	l.emit(&Stmt{
		Kind: If, Value: condition,
		Body: l.nested(func() { l.block(s.Body) }),
		Else: l.nested(func() { l.block(s.Else) }),
	})
}

func (l *lowerer) while(s *formula.Stmt) {
	rounds := l.fresh("rounds", Number)
	l.set(rounds, kernel.Num(0))
	l.enterLoop(s)
	loop := &Stmt{Kind: Loop}
	var atExit facts
	var unfinished *kernel.Expr
	loop.Head = l.nested(func() {
		unfinished = l.expr(s.Value)
		loop.Value = kernel.New(kernel.And, unfinished, kernel.New(kernel.Less, kernel.Arg(rounds), kernel.Num(solvers.MaxRounds)))
		atExit = l.known
		loop.Body = l.nested(func() {
			l.set(rounds, add(kernel.Arg(rounds), kernel.Num(1)))
			l.block(s.Body)
		})
	})
	l.emit(loop)
	l.known = atExit
	l.emit(&Stmt{Kind: If, Value: unfinished, Body: l.nested(func() { l.set(Caps, add(kernel.Arg(Caps), kernel.Num(1))) })})
}

// enterLoop forgets what a later round of the loop s could find changed.
func (l *lowerer) enterLoop(s *formula.Stmt) {
	changed := Names{}
	for _, name := range assigned(s.Body) {
		changed[name] = true
		if l.subset != nil {
			changed[l.subset.twins[name]] = true
		}
	}
	l.known.forget(changed)
}
