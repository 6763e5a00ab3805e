package data

import "strings"

// The parts of a number in some dress.
const (
	// wrapper is what may come before its digits: symbols, a currency, or a call such as np.float64(.
	wrapper = `(?:[\pL_][\w.]*[(\[]+['"]?|b'|\p{Lu}{1,3}\$|usd|eur|gbp|chf|jpy|cny|cad|aud|inr|rs\.?|kr\.?|ca\.|approx\.?)?[^\pL\p{Nd}#]{0,6}`
	figures = `\p{Nd}[\p{Nd},.'’_ \x{a0}\x{2009}\x{202f}]*`
	month   = `(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)`
)

var (
	dressed = matcher(`(?i)^` + wrapper + `(?:` + strings.Join([]string{
		`\p{Nd}[\p{Nd},' ]*[.,٫]\p{Nd}.*`,                  // a fraction, and anything: 1.2Q+02, 1.5±0.1, 2.5 litres
		figures + `(?:[edq][-+−]?\d{1,3})?(?:\D{0,6}|.\d)`, // a short unit: 12kg, 1_000, 12D3, 5'7
		figures + ` \pL+`,                                  // a long one
		figures + `\pL{1,4}[/^·]\S{1,8}`,                   // a compound one: 12 kg/m3
		figures + `(?:[/±^°'(]|\+/?-|\*\*| ?[×x*·] ?10).*`, // 3/4, 12±1, 123(4), 2×10^3
		`\d+[-+]\d+[ij]\)?`,                                // complex
		`\d+:\d\d[.,]\d+`,                                  // minutes and seconds
		`0x[\da-f]+(?:\.[\da-f]*)?(?:p[-+]?\d+)?`,          // hexadecimal
		`inf(?:inity)?`,
	}, "|") + `)$|^(?-i:\p{Lu}{3}) \d[\d,' ]*[.,]\d+$`)

	// numberedName matches what starts as a number does, but is a date, an ordinal, an address or a file's name.
	numberedName = matcher(`(?i)^(?:\d+(?:-\d+-|\.\d+\.|/\d+/)\d+(?:[^\d,]|$)|\d\d?/(?:19|20)\d\d$|(?:19|20)\d\d(?:[-/]\d\d?|[- ]?[qhwm]\d\d?)$|` +
		`\d+[-. ]*` + month + `|\d+(?:st|nd|rd|th)$|[\d._]+\.\pL{3,4}$)`)
)

// quantity reports whether a cell that cannot be read may yet be a number, and so is no name.
func quantity(cell string) bool { return dressed(cell) && !numberedName(cell) }

// quantities reports whether most of the first few words may be numbers.
func (w *words) quantities() bool {
	lead := 0
	for _, s := range w.spellings {
		if quantity(s.text) {
			lead++
		} else if !isMissing(s.text) {
			lead--
		}
	}
	return lead > 0
}
