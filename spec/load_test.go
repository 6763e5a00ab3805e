package spec

import "testing"

func TestShippedSolversLoad(t *testing.T) {
	hashes := map[string]string{}
	for _, name := range SolverNames() {
		s, err := LoadSolver(name)
		if err != nil {
			t.Error(err)
			continue
		}
		if s.Name != name || s.Doc == "" || s.Source == "" || hashes[s.Hash] != "" {
			t.Errorf("%s: name %q, doc %q, source %q, same hash as %q", name, s.Name, s.Doc, s.Source, hashes[s.Hash])
		}
		hashes[s.Hash] = name
	}
}
