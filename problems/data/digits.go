package data

import "math/bits"

// Eight bytes of text are worked on at once, in a word whose lowest byte is the first. That takes
// no branch on a number's sign or length, which a processor could not foresee.

// eachByte, times a byte, has it in all eight places.
const eachByte = 0x0101010101010101

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func wordAt[T string | []byte](s T, i int) uint64 {
	s = s[i : i+8]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 | uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// zeros, by exclusive or, turns the digits of a word into their values.
const zeros = '0' * eachByte

// notDigits sets the top bit of the first byte that is over 9, and of none before it.
func notDigits(word uint64) uint64 { return (word + (0x80-10)*eachByte | word) & (0x80 * eachByte) }

// eightDigits returns the number whose digits are a word's bytes.
func eightDigits(word uint64) uint64 {
	word = word * (1 + 10<<8) >> 8 & 0x00ff00ff00ff00ff
	word = word * (1 + 100<<16) >> 16 & 0x0000ffff0000ffff
	return word * (1 + 10000<<32) >> 32
}

// signedPowersOfTen has 10^k at k, and -10^k at k+16.
var signedPowersOfTen = func() (powers [32]float64) {
	for k := range 16 {
		powers[k], powers[k+16] = powersOfTen[k], -powersOfTen[k]
	}
	return powers
}()

// shortCells is a faster scanMarked for the commonest cells: up to eight digits with any minus and mark, between
// so many quotes (0 or 1), and then the separator or \n. It reads such cells from text[i] on, at most one for
// each of marks, and returns how many, and where the last ends.
func shortCells(text string, i, quotes int, separator byte, marks []int16, cells []string, values []float64) (count, end int) {
	const reach = 16 // bytes, which hold a cell and what ends it
	cells, values = cells[:len(marks)], values[:len(marks)]
	for k, mark := range marks {
		if mark == 0 || len(text)-i < reach {
			return k, i - 1
		}
		s := text[i : i+reach]
		minus := oneIf(s[quotes&1] == '-')
		first := (quotes + minus) & 3
		word := wordAt(s, first) ^ zeros
		stops := notDigits(word)
		digits := bits.TrailingZeros64(stops) >> 3
		whole, length := digits, first+digits
		if int16(s[length&15]) == mark {
			before := (stops&-stops)>>7 - 1
			word = word&before | (wordAt(s, first+1)^zeros)&^before
			digits = bits.TrailingZeros64(notDigits(word)) >> 3
			length = first + digits + 1
		}
		after := s[(length+quotes)&15]
		if after != separator && after != '\n' || digits == 0 || quotes != 0 && (s[0] != '"' || s[length&15] != '"') {
			return k, i - 1
		}
		values[k] = float64(int64(eightDigits(word<<(-8*digits&63)))) / signedPowersOfTen[(digits-whole+16*minus)&31]
		cells[k] = s[quotes:length]
		if i += length + quotes + 1; after == '\n' {
			return k + 1, i - 1
		}
	}
	return len(marks), i - 1
}
