package array

import "github.com/optbench/optbench/gen/kernel"

// Cost is the work of some statements, taking the dearer arm of each branch and
// one round of each while loop.
type Cost struct {
	// Sweeps pass over vectors, and take Flops for each coordinate.
	Sweeps, Flops int
	// EntrySweeps and EntryFlops are added for each entry of the history after the first.
	EntrySweeps, EntryFlops int
	// Fields counts the readings of a whole field of the history that panels add to sweeps.
	Fields int
	// Passes go over a stored matrix, and take MatrixFlops times n² in all.
	Passes, MatrixFlops    int
	Factorisations, Probes int
}

func (c Cost) plus(d Cost) Cost {
	return Cost{
		c.Sweeps + d.Sweeps, c.Flops + d.Flops, c.EntrySweeps + d.EntrySweeps, c.EntryFlops + d.EntryFlops, c.Fields + d.Fields,
		c.Passes + d.Passes, c.MatrixFlops + d.MatrixFlops, c.Factorisations + d.Factorisations, c.Probes + d.Probes,
	}
}

// Cost returns the work of running each of the named entries once.
func (p *Program) Cost(entries ...string) (total Cost) {
	for _, name := range entries {
		total = total.plus(p.cost(p.Bodies[name]))
	}
	return total
}

func (p *Program) cost(body []*Stmt) (total Cost) {
	for _, s := range body {
		var c Cost
		switch {
		case s.Kind == Sweep:
			k := kernel.Kernel{}
			for _, step := range s.Steps {
				k.Steps = append(k.Steps, step.Step)
			}
			c = Cost{Sweeps: 1, Flops: flops(&k)}
		case s.Kind == Panel:
			c = Cost{Flops: 2, EntryFlops: 2}
		case s.Kind == Tiles:
			c = p.cost(s.Body)
			c.Sweeps, c.Fields = 1, fields(s)
		case s.Kind == If:
			c = p.cost(s.Body)
			if other := p.cost(s.Else); other.weight() > c.weight() {
				c = other
			}
		case s.Kind == Loop && p.Classes[s.Value.Args[0].Name] == Slot:
			round := p.cost(s.Body)
			c = Cost{EntrySweeps: round.Sweeps, EntryFlops: round.Flops}
		case s.Kind == Loop:
			c = p.cost(s.Head).plus(p.cost(s.Body))
		case s.Method == "Multiply":
			// Each of n²/2 cells takes 4 flops for the product, and 2 for each outer product.
			c = Cost{Passes: 1, MatrixFlops: 2 + p.Ranks[s.Object]}
		case s.Method == "Factorise":
			c.Factorisations = 1
		case s.Method == "Probe":
			c.Probes = 1
		}
		total = total.plus(c)
	}
	return total
}

// fields counts the history's fields that the panels in tiles multiply by.
func fields(tiles *Stmt) int {
	read := Names{}
	for _, s := range tiles.Body {
		if s.Kind == Panel {
			read.read(s.Args[0])
		}
	}
	return len(read)
}

// weight orders costs as they would be for a thousand unknowns and ten entries.
func (c Cost) weight() int {
	return c.Sweeps + c.Flops + 10*c.EntryFlops + 1000*c.MatrixFlops + 1000*1000*(c.Factorisations+c.Probes)
}

func flops(k *kernel.Kernel) (count int) {
	for _, step := range k.Steps {
		count += step.Value.Rewrite(hoisted).Flops()
		if step.Action.Reduces() {
			count++
		}
	}
	return count
}

// hoisted stands a name in for a number that is computed once, before the loop.
func hoisted(e *kernel.Expr) *kernel.Expr {
	if len(e.Args) == 0 || e.IsTruth() || isVector(e) {
		return e
	}
	return kernel.Arg(e.String())
}

// Memory is what a program allocates.
type Memory struct {
	// EntryVectors are added for each entry of the history, and Grams hold a number for each pair.
	Vectors, EntryVectors, Grams int
}

// Memory counts the program's own storage, its matrices apart.
func (p *Program) Memory() (m Memory) {
	stored := Names{}
	for _, body := range p.Bodies {
		Walk(body, func(s *Stmt) {
			stored.use(s.Fills)
			stored.use(s.Name)
			stored.use(s.Object)
			for _, step := range s.Steps {
				if step.Action == kernel.Store {
					stored.use(step.Name)
				}
			}
		})
	}
	for name := range stored {
		switch {
		case p.Driver.Fields[name] != "":
		case p.Classes[name] == Vector:
			m.Vectors++
		case p.Classes[name] == Vectors:
			m.EntryVectors++
		case p.Classes[name] == Gram:
			m.Grams++
		}
	}
	return m
}
