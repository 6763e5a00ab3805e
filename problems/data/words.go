package data

import (
	"hash/maphash"
	"math"

	"github.com/optbench/optbench/problems/internal/memory"
)

// A cell that is no number is stored as a NaN whose low bits are its word's code.
const (
	wordBits = 0x7ffc << 48
	// quotedBit is set for a word such as NA that was in quotes.
	quotedBit = 1 << 47
)

func wordCell(code int) float64 { return math.Float64frombits(wordBits | uint64(code)) }

// wordCode is the inverse of wordCell. It returns -1 for a number.
func wordCode(cell float64) int {
	if !math.IsNaN(cell) {
		return -1
	}
	return int(math.Float64bits(cell) &^ (wordBits | quotedBit))
}

func inQuotes(cell float64) float64 { return math.Float64frombits(math.Float64bits(cell) | quotedBit) }

func wasInQuotes(cell float64) bool { return math.Float64bits(cell)&quotedBit != 0 }

// maxSpellings is enough words to tell what a column is like.
const maxSpellings = 8

// words numbers distinct texts from 0, in the order in which they come. It is a
// hash table of its own because a column may have a name in every row, for which
// a map would take four times the room.
type words struct {
	// Word k ends at text[ends[k]], where the next starts.
	text []byte
	ends []int
	// slots holds each code plus 1, at or after the place that its hash gives.
	slots []uint32
	// spellings are the first few words, where each first came.
	spellings []place
	// err is set once memory has run short, and the codes are then wrong.
	err error
}

var wordSeed = maphash.MakeSeed()

func (w *words) count() int { return len(w.ends) }

func (w *words) bytes(code int) []byte {
	if code == 0 {
		return w.text[:w.ends[0]]
	}
	return w.text[w.ends[code-1]:w.ends[code]]
}

func (w *words) word(code int) string { return toUTF8(string(w.bytes(code))) }

// find returns the code of a text, or else -1 and the slot that it would take.
func (w *words) find(text string) (code, slot int) {
	if w.slots == nil {
		return -1, 0
	}
	mask := len(w.slots) - 1
	for slot = int(maphash.String(wordSeed, text)) & mask; w.slots[slot] != 0; slot = (slot + 1) & mask {
		if code = int(w.slots[slot] - 1); string(w.bytes(code)) == text {
			return code, slot
		}
	}
	return -1, slot
}

func (w *words) has(text string) bool {
	code, _ := w.find(text)
	return code >= 0
}

// add returns the code of a cell's text.
func (w *words) add(at place) int {
	code, slot := w.find(at.text)
	if code >= 0 {
		return code
	}
	if 2*w.count() >= len(w.slots) || len(w.text)+len(at.text) > cap(w.text) {
		if w.grow(len(at.text)); w.err != nil {
			return 0
		}
		_, slot = w.find(at.text)
	}
	w.text = append(w.text, at.text...)
	w.ends = append(w.ends, len(w.text))
	w.slots[slot] = uint32(w.count())
	if len(w.spellings) < maxSpellings {
		at.text = w.word(w.count() - 1)
		w.spellings = append(w.spellings, at)
	}
	return w.count() - 1
}

// grow makes room for one more word of the given length.
func (w *words) grow(length int) {
	const perWord = 4*4 + 2*8 // bytes of slots and ends, once they have doubled
	size := 2 * (len(w.text) + length)
	if w.err == nil {
		w.err = memory.Need("reading the rest of it", float64(size)+perWord*float64(w.count()))
	}
	if w.err != nil {
		return
	}
	if len(w.text)+length > cap(w.text) {
		w.text = append(make([]byte, 0, size), w.text...)
	}
	if 2*w.count() < len(w.slots) {
		return
	}
	w.slots = make([]uint32, max(8, 2*len(w.slots)))
	for code := range w.count() {
		slot := int(maphash.Bytes(wordSeed, w.bytes(code))) & (len(w.slots) - 1)
		for w.slots[slot] != 0 {
			slot = (slot + 1) & (len(w.slots) - 1)
		}
		w.slots[slot] = uint32(code + 1)
	}
}
