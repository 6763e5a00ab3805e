package data

import (
	"bytes"
	"fmt"
	"math"
	"math/bits"
	"strconv"
	"strings"
)

var powersOfTen = [...]float64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
	1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

// scanNumber reads the decimal number at the start of s, correctly rounded, and
// returns its length, or 0 if there is none or it is out of range. Unlike
// strconv it takes no "nan", "inf", hexadecimal or underscore, and does not turn
// 1e-400 into 0. It takes Fortran's exponent D after a point or before a sign;
// 1D2 is as likely to be a name.
func scanNumber[T string | []byte](s T) (v float64, length int) { return scanMarked(s, '.') }

// noMark, as a decimal mark, matches no byte.
const noMark = -1

// scanMarked is scanNumber with any decimal mark.
func scanMarked[T string | []byte](s T, mark int16) (v float64, length int) {
	if len(s) == 0 {
		return 0, 0
	}
	minus := oneIf(s[0] == '-')
	i, sign := minus+oneIf(s[0] == '+'), float64(1-2*minus)
	var mantissa uint64
	first := i
	for ; i < len(s) && s[i]-'0' < 10; i++ {
		mantissa = 10*mantissa + uint64(s[i]-'0')
	}
	digits, exponent := i-first, 0
	point := -1
	if i < len(s) && int16(s[i]) == mark {
		point = i
		for i++; i+8 <= len(s); i += 8 {
			word := wordAt(s, i) ^ zeros
			if notDigits(word) != 0 {
				break
			}
			mantissa = 1e8*mantissa + eightDigits(word)
		}
		for ; i < len(s) && s[i]-'0' < 10; i++ {
			mantissa = 10*mantissa + uint64(s[i]-'0')
		}
		digits, exponent = digits+i-point-1, point+1-i
	}
	if digits == 0 {
		return 0, 0
	}
	end := i
	if i+1 < len(s) && (s[i]|0x20 == 'e' || s[i]|0x20 == 'd' && (point >= 0 || s[i+1] == '+' || s[i+1] == '-')) {
		i++
		direction := 1
		if s[i] == '-' {
			direction = -1
		}
		if s[i] == '-' || s[i] == '+' {
			i++
		}
		power, from := 0, i
		for ; i < len(s) && s[i]-'0' < 10; i++ {
			power = min(10*power+int(s[i]-'0'), 1e6)
		}
		if i == from {
			return 0, 0
		}
		exponent += direction * power
	}

	// An exact mantissa and an exact power of ten round once (Clinger, 1990).
	if digits <= 19 && mantissa <= 1<<53 && -len(powersOfTen) < exponent && exponent < len(powersOfTen) {
		if exponent < 0 {
			return sign * float64(int64(mantissa)) / powersOfTen[-exponent], i
		}
		return sign * float64(int64(mantissa)) * powersOfTen[exponent], i
	}
	for k := first; digits > 19 && (s[k] == '0' || k == point); k++ {
		if s[k] == '0' {
			digits--
		}
	}
	if digits <= 19 && mantissa > 0 && -len(powersOfFive) < exponent && exponent < len(powersOfFive) {
		return sign * scaled(mantissa, exponent), i
	}
	text := []byte(string(s[:i]))
	if point >= 0 {
		text[point] = '.'
	}
	if i > end {
		text[end] = 'e'
	}
	v, err := strconv.ParseFloat(string(text), 64)
	if err != nil || v == 0 && bytes.ContainsAny(text[:end], "123456789") {
		return 0, 0
	}
	return v, i
}

// powersOfFive are those that fit in 64 bits.
var powersOfFive = func() (powers [28]uint64) {
	powers[0] = 1
	for k := 1; k < len(powers); k++ {
		powers[k] = 5 * powers[k-1]
	}
	return powers
}()

// scaled returns mantissa·10^exponent, correctly rounded. It finds the first 63 or 64 bits of mantissa·5^exponent
// in integers, and sets the last if any are lost, so that the conversion is the only rounding.
func scaled(mantissa uint64, exponent int) float64 {
	lead := bits.LeadingZeros64(mantissa)
	five := powersOfFive[max(exponent, -exponent)]
	fiveLead := bits.LeadingZeros64(five)
	mantissa, five = mantissa<<lead, five<<fiveLead
	var top, lost uint64
	twos := exponent - lead
	if exponent < 0 {
		top, lost = bits.Div64(mantissa>>1, mantissa<<63, five)
		twos += fiveLead - 63
	} else {
		top, lost = bits.Mul64(mantissa, five)
		twos += 64 - fiveLead
	}
	half := top>>1 | top&1 | min(lost, 1) // as a signed number converts without a branch
	return float64(int64(half)) * math.Float64frombits(uint64(1023+twos+1)<<52)
}

// notNumber says why scanNumber refused text.
func notNumber(text string) string {
	if outOfRange(text) {
		return quote(text) + " is out of the range of a 64-bit float"
	}
	return quote(text) + " is not a finite number"
}

// outOfRange reports whether text, which scanNumber refused, is written as a number is.
func outOfRange(text string) bool {
	v, err := strconv.ParseFloat(text, 64)
	return strings.Trim(text, "0123456789.eE+-") == "" && (err == nil || v != 0)
}

// quote shows a piece of a file in a message.
func quote(text string) string {
	const most = 40
	if len(text) > most {
		return fmt.Sprintf("%.*q...", most, text)
	}
	return strconv.Quote(text)
}
