package data

import (
	"hash/maphash"
	"math"
	"slices"
	"strings"
)

// column records a column's first cell of each kind.
type column struct {
	number, missing, text place
	// absent is where a row ends before this column.
	absent       place
	point, comma markUse
	// words are the cells that are no numbers, missing ones included.
	words words
}

func (c *column) empty() bool { return c.number.line == 0 && c.text.line == 0 }

func (c *column) take(at place) float64 {
	v, ok := cellNumber(at.text)
	if ok {
		c.number.keepFirst(at)
		if !c.point.decimal && strings.Contains(at.text, ".") {
			c.point.note(at)
		} else if strings.Contains(at.text, ",") {
			c.comma.note(at)
		}
		return v
	}
	if c.words.add(at); isMissing(at.text) {
		c.missing.keepFirst(at)
	} else if c.text.line == 0 {
		c.text, c.text.text = at, toUTF8(at.text)
	}
	return math.NaN()
}

// maxSpellings is enough for two class labels, each in several letter cases.
const maxSpellings = 8

// words is a sequence of texts, kept as hashes, since only their equality matters.
type words struct {
	hashes pile[uint64]
	// spellings are the first few that differ.
	spellings []spelling
}

type spelling struct {
	place
	hash uint64
}

var wordSeed = maphash.MakeSeed()

func (w *words) add(at place) {
	hash := maphash.String(wordSeed, at.text)
	w.hashes.add(hash)
	if len(w.spellings) < maxSpellings && w.spelt(hash) < 0 {
		at.text = toUTF8(at.text)
		w.spellings = append(w.spellings, spelling{at, hash})
	}
}

// spelt returns the place of a hash in spellings, or -1.
func (w *words) spelt(hash uint64) int {
	return slices.IndexFunc(w.spellings, func(s spelling) bool { return s.hash == hash })
}
