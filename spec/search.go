package spec

import (
	"fmt"
	"slices"
	"strings"

	"github.com/optbench/optbench/internal/yamlfile"
	"github.com/optbench/optbench/solvers"
	"github.com/optbench/optbench/spec/formula"
)

var searches = []string{
	solvers.StrongWolfe: "strong-wolfe", solvers.WeakWolfe: "wolfe", solvers.Backtracking: "backtracking",
	solvers.OwnSearch: "own", solvers.NoSearch: "none",
}

// search returns the spec's search, with numbers for the kinds and its conditions not yet checked.
// A reject takes the place of every search but a none among cases.
func (l *lineSearch) search() *formula.Expr {
	n, rejects := l.get("search"), l.rejection() != nil
	if !n.Given() && !rejects {
		fail(n.Pos, "add search: strong-wolfe, wolfe, backtracking or none, or a reject of its own", "the spec names no search")
	}
	e := formula.Ident(searches[solvers.OwnSearch])
	if n.Given() {
		e = l.parse(n)
	}
	var kinds func(kind *formula.Expr)
	kinds = func(kind *formula.Expr) {
		if kind.Op == formula.Cases {
			kinds(kind.Args[1])
			kinds(kind.Args[2])
			return
		}
		switch word(kind, searches, "a kind of search"); {
		case rejects && (kind == e || kind.Value != solvers.NoSearch):
			if kind.Value <= solvers.WeakWolfe && n.Given() && l.draft.index(n) == l.draft.index(l.rejection()[0]) {
				l.note("reject takes the place of the search %s", kind.Name)
			}
			*kind = *searchKind(solvers.OwnSearch)
		case kind.Value == solvers.OwnSearch:
			fail(kind.Pos, "add one, such as reject: alpha = alpha/2", "the spec's own search needs a reject")
		}
		l.uses[int(kind.Value)] = true
	}
	kinds(e)
	if l.Wolfe = l.uses[solvers.StrongWolfe] || l.uses[solvers.WeakWolfe]; l.Wolfe && l.get("trial").Given() {
		kind := searches[solvers.WeakWolfe]
		if l.uses[solvers.StrongWolfe] {
			kind = searches[solvers.StrongWolfe]
		}
		fail(l.get("trial").KeyPos, "use search: backtracking, or write trial: null", "%s searches along x + alpha*d, so the spec cannot have its own trial", kind)
	}
	return e
}

func searchKind(kind int) *formula.Expr {
	return &formula.Expr{Op: formula.Number, Name: searches[kind], Value: float64(kind)}
}

// rejected returns the statements of reject, not yet checked.
func (l *lineSearch) rejected() (body []*formula.Stmt) {
	for _, part := range l.rejection() {
		body = append(body, part.Block()...)
	}
	return body
}

// alongRay reports whether the spec varies the step length, as a trust region does not.
func (l *lineSearch) alongRay() bool {
	return l.rejection() == nil || formula.Assignments(l.rejected(), "alpha") != nil
}

// setting returns the driver's parameter search, whose default keeps the search as written, or nil.
func (l *lineSearch) setting() *yamlfile.Node {
	directed := l.usage.defined["d"]
	if l.hidesValue("search") || !l.alongRay() || !directed && !l.uses[solvers.Backtracking] {
		return nil
	}
	choices := slices.Clone(searches[:solvers.OwnSearch])
	if l.get("trial").Given() || l.Equation || l.mentionsTerm() && !l.Wolfe {
		choices = choices[solvers.Backtracking:]
	}
	var written []string
	for kind := range solvers.NoSearch {
		if l.uses[kind] {
			written = append(written, searches[kind])
		}
	}
	if len(written) != 1 || l.uses[solvers.OwnSearch] {
		written = searches[solvers.OwnSearch:]
		choices = append(choices, written[0])
	}
	l.choices, l.asWritten = choices, written[0]
	text := fmt.Sprintf("search: {choices: [%s], default: %s, doc: the line search}", strings.Join(choices, ", "), written[0])
	return formula.Must(yamlfile.Parse(l.file.Pos.Source.Name, []byte(text))).Get("search")
}

// searchParams declares the parameters: the spec's, those that its searches or its
// claims about them read, and those that another setting of search would.
func (l *lineSearch) searchParams() {
	var read, dormant, hidden []string
	if l.Wolfe {
		read = append(read, "c1", "c2")
	}
	if l.uses[solvers.Backtracking] {
		read = append(read, "beta")
	}
	if (l.uses[solvers.Backtracking] || l.uses[solvers.OwnSearch]) && !l.accept().Given() {
		read = append(read, "c1")
	}
	for _, n := range append(l.named("properties"), l.accept()) {
		for _, name := range []string{"c1", "c2"} {
			if n.Given() && formula.Mentions(l.parse(claimOf(n)), name) && !l.usage.defined[name] {
				read = append(read, name)
			}
		}
	}
	supplied, setting := l.file.Get("params").Entries(), l.setting()
	wanted := map[string]bool{
		"search": setting != nil, "beta": setting != nil, "c2": len(l.choices) > solvers.Backtracking,
		"c1":           setting != nil && (len(l.choices) > solvers.Backtracking || !l.accept().Given() || l.uses[solvers.OwnSearch]),
		"working_set":  l.mentionsTerm(),
		"precondition": l.declaresParam("precondition"),
		"max_trials":   setting != nil || len(l.uses) > 1 || !l.uses[solvers.NoSearch],
	}
	for _, name := range []string{"search", "c1", "c2", "beta", "max_trials", "working_set", "precondition"} {
		switch {
		case slices.Contains(read, name):
		case wanted[name] && !l.hidesParam(name):
			dormant = append(dormant, name)
		case l.declaresParam(name):
			hidden = append(hidden, name)
		}
	}
	if l.Hides = strings.Join(hidden, " "); setting != nil {
		supplied = append(slices.Clone(supplied), setting)
	}
	l.params(supplied, read, dormant)
	l.constants = map[string]*formula.Expr{"_c1": formula.Num(l.Traits.Search(nil).C1), "_own": searchKind(solvers.OwnSearch)}
	if slices.Contains(read, "c1") || slices.Contains(dormant, "c1") {
		l.constants["_c1"] = formula.Ident("c1")
	}
	if !l.hidesValue("search") {
		l.symbols["search"] = &symbol{role: fixed, choices: searches, alias: "_search", what: "the kind of search, known from step on"}
		l.hide("search")
	}
}

// choose returns the statements that set _search: to the spec's own choice, and then to the setting.
func (l *lineSearch) choose(search *formula.Expr) []*formula.Stmt {
	if search = l.expr(search); search.Shape != formula.Scalar {
		fail(search.Pos, "write all(...) or any(...)", "one truth value must choose the search")
	}
	body := []*formula.Stmt{assignment("_search", formula.Scalar, search, l.get("search").KeyPos)}
	l.reserve(local, formula.Scalar, "", "_search")
	if l.show("_search"); !l.hidesValue("search") {
		l.show("search")
	}
	test := func(op formula.Op, name string, value *formula.Expr) *formula.Expr {
		return &formula.Expr{Op: op, Args: []*formula.Expr{formula.Ident(name), value}, Shape: formula.Truth}
	}
	chosen := formula.Ident("_search")
	for i, choice := range l.choices {
		if choice != l.asWritten {
			set := test(formula.Equal, "search", &formula.Expr{Op: formula.Number, Name: choice, Value: float64(i)})
			chosen = formula.New(formula.Cases, set, searchKind(slices.Index(searches, choice)), chosen)
		}
	}
	if chosen.Op != formula.Cases {
		return body
	}
	if len(l.uses) > 1 && l.uses[solvers.NoSearch] {
		chosen = formula.New(formula.Cases, test(formula.Equal, "_search", searchKind(solvers.NoSearch)), formula.Ident("_search"), chosen)
	}
	setting := assignment("_search", formula.Scalar, chosen, body[0].Pos)
	setting.Implicit = true
	return append(body, setting)
}

// acceptance returns the statements that set _accepted. A built-in search that
// is set in place of the spec's own replaces its test too.
func (l *lineSearch) acceptance(directed bool) []*formula.Stmt {
	l.show("f_new", "F_new", "g_new", "s", "y")
	defer l.hide("s", "y")
	accept := l.result("_accepted", l.accept(), l.pick("accept", !directed, "-unused"))
	differences := map[string]*formula.Expr{}
	for name, ends := range map[string][2]string{"s": {"x_new", "x"}, "y": {"g_new", "g"}} {
		differences[name] = formula.New(formula.Sub, formula.Ident(ends[0]), formula.Ident(ends[1]))
		formula.Walk(differences[name], func(e *formula.Expr) bool { e.Shape = formula.Vector; return true })
	}
	accept[0].Value = formula.Substitute(accept[0].Value, differences)
	l.Accepts = l.accept().Given() && !l.uses[solvers.OwnSearch] && (l.Wolfe || !l.uses[solvers.Backtracking])
	if l.uses[solvers.OwnSearch] && l.accept().Given() && l.choices != nil {
		l.symbols["_accepted"].role = local
		accept = append(accept, l.implicit(l.file.Get("accept-set"))...)
	}
	if l.get("accept").Given() && !l.accept().Given() {
		l.note("search: %s replaces the test and the search that the spec inherits, so its accept is left out", strings.TrimSpace(l.get("search").Text()))
	}
	return accept
}

// reject checks what follows a refused trial. What it assigns anew is not visible afterwards.
func (l *lineSearch) reject() (body []*formula.Stmt) {
	if l.rejection() == nil {
		return nil
	}
	defer func(ready map[string]bool) {
		l.ready, l.updating, l.symbols["alpha"].role = ready, false, fixed
	}(l.readyNow())
	l.updating, l.symbols["alpha"].role = true, local
	if slices.ContainsFunc(l.rejected(), func(s *formula.Stmt) bool { return s.Reads("s") || s.Reads("y") }) {
		body = l.differences()
	}
	body = append(body, l.checkParts("reject", l.rejection())...)
	l.Redirects = slices.ContainsFunc(formula.Statements(body...), func(s *formula.Stmt) bool {
		return s.Kind == formula.Remember || s.Kind == formula.Assign && l.symbols[s.Target.Name].role == state
	})
	if !l.Redirects && !l.alongRay() {
		fail(l.rejection()[0].KeyPos, "to go on along the ray, assign alpha; to work out another direction, assign a piece of state",
			"reject changes neither alpha nor the state, so the next trial would be the same")
	}
	return body
}
