package trace

import (
	"encoding/json"
	"errors"
	"slices"
)

// stage is the field that marks a record's Stage.
type stage struct {
	Coordinates []int `json:"coordinates"`
	Anew        bool  `json:"anew,omitempty"`
}

// stage returns the one that the line begins, if it lists coordinates. Any other field of that name is its writer's own business.
func (o object) stage() (s stage, err error) {
	if json.Unmarshal(o["stage"], &s) != nil || len(s.Coordinates) == 0 {
		return stage{}, nil
	}
	if c := s.Coordinates; c[0] < 0 || !slices.IsSorted(c) || len(slices.Compact(slices.Clone(c))) < len(c) {
		return s, errors.New(`the "coordinates" of a stage must ascend from 0 or more`)
	}
	return s, nil
}

// Attempt names the solver of a solve, and its parameters.
type Attempt struct {
	Solver string         `json:"solver"`
	Set    map[string]any `json:"set,omitempty"`
}

// attempt returns the one that the line begins, or nil. Any other field of that name is likewise ignored.
func (o object) attempt() (a *Attempt) {
	if json.Unmarshal(o["attempt"], &a) != nil || a == nil || a.Solver == "" {
		return nil
	}
	return a
}

// SamePoint reports whether two records, in the coordinates of their stages, are at one point of the whole problem. A nil stage has them all.
func SamePoint(a *Record, aStage []int, b *Record, bStage []int) bool {
	type cell struct {
		coordinate int
		value      float64
	}
	nonzeros := func(x []float64, stage []int) (cells []cell) {
		for i, v := range x {
			if stage != nil {
				i = stage[i]
			}
			if v != 0 {
				cells = append(cells, cell{i, v})
			}
		}
		return cells
	}
	return slices.Equal(nonzeros(a.X, aStage), nonzeros(b.X, bStage))
}
