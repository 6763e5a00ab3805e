package data

import "errors"

// purpose says what to take from each format.
type purpose struct {
	// names are the columns that the header should have.
	names  []string
	table  func(*table) (*Set, error)
	sparse func(*Set, *words) error
}

func forNames(names []string) purpose {
	return purpose{
		names:  names,
		table:  func(t *table) (*Set, error) { return t.named(names) },
		sparse: func(*Set, *words) error { return errors.New("a LIBSVM file has no named columns; use a table") },
	}
}

func (sel Selection) forModel(response string, kind responseKind) purpose {
	return purpose{
		names: sel.names(response),
		table: func(t *table) (*Set, error) { return t.model(sel, response, kind) },
		sparse: func(s *Set, labels *words) error {
			switch {
			case response != "":
				return errors.New("a LIBSVM file has no named columns; its response is the label")
			case sel.Weights != "" || sel.Offset != "" || len(sel.Categories) > 0:
				return errors.New("a LIBSVM file has no columns of weights, offsets or categories; use a table")
			case kind == numbers && labels.count() > 0:
				return labels.notLabels()
			}
			if err := s.classify(labels, kind, false); err != nil {
				return err
			}
			return sel.keep(s)
		},
	}
}

func (sel Selection) forPoints() purpose {
	return purpose{
		names: sel.names(""),
		table: func(t *table) (*Set, error) { return t.points(sel) },
		sparse: func(s *Set, _ *words) error {
			s.B, s.Notes = nil, []string{"the labels are left out"}
			return sel.keep(s)
		},
	}
}
