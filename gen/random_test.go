package gen

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
)

// grammar makes well-shaped specs that are no algorithm. <s> is a scalar, <v> a
// vector, <c> a condition and <statement> a line or block. Capitals are names
// and leaves. Divisors are kept from 0 and values near 1, so that rounding
// errors stay small.
var grammar = map[string][]string{
	"S": {"a", "b", "c"}, "V": {"p", "q", "r"},
	"s": {
		"<s> + <s>", "<s>*<s>/4", "(<s>)/(2 + abs(<s>))", "(<v>)'*(<v>)/n", "norm(<v>)/n", "sum(<v>)/n", "max(<v>)",
		"(<s> if <c> else <s>)", "<V>'*H*<V>/(n*n)", "min(<s>, <s>)", "stored/3", "k/9", "sum(w)/3", "norm(<F>'*<V>)/n", "<V>'*M*<V>/(n*n)",
	},
	"v": {
		"<v> - <v>", "(<s>)*(<v>)/2", "(<v>) .* (<v>)/2", "H*(<v>)/4", "(<v> if <V> > <v> else <v>)", "(<v> if <c> else <v>)",
		"sigmoid(<v>)", "diag(H)/2", "(I - <V>*<V>'/n)*<V>/2",
		"<F>*(<F>'*(<v>))/(4*n)", "A*solve(A'*A + I, <F>'*<V>)/2", "<F>*(triu(<F>'*<F>)*w)/(9*n)", "<F>*(tril(A'*B)'*sigmoid(<F>'*<V>))/(9*n)",
		"M*(<v>)/4", "M'*<V>/4", "solve(M/n + 9*I, <v>)", "diag(M)/2",
	},
	"c": {"<s> > 0.123", "any(<v> > 0.789)", "not all(<v> > -0.456)", "k == 1", "<S> < 0.321 and stored > 1"},
	"statement": {
		"<S> = sigmoid(<s>)", "<V> = sigmoid(<v>) - 0.5", "<V> = <V>", "<V> = <V> + <S>*<V>/2",
		"if <c>:\n  <V> = <v>\nelse:\n  <S> = <s>\n  <V> = <V>/2",
		"c = 0\nwhile c < 2.5:\n  c = c + 1\n  <V> = (<V> + <V>*(<V>'*<V>)/n/9)/2",
		"for i = <order>:\n  <V> = <V> - (<F>[i]'*<V>)/(4*n)*<F>[i]\n  <S> = <S>/2 + w[i]/4",
		"for i = <order>:\n  t[i] = w[i]*(<F>[i]'*p)/n\n  p = p - t[i]*<F>[i]/4\np = <S>*p\n" +
			"for i = <order>:\n  p = p + (t[i] - <F>[i]'*p/n)/4*<F>[i]",
		"for i = <order>:\n  if <F>[i]'*<V> > 0.01:\n    <V> = <V>/2 + <F>[i]/4",
		"on <V> > 0.0123:\n  <S> = <V>'*<V>/n\n  <V> = <V> + <S>*x\n  for i = <order>:\n    <V> = <V> - (<F>[i]'*<V>)/(4*n)*<F>[i]",
	},
	"change": {
		"<statement>", "<statement>", "H = H/2 + <V>*<V>'/n", "H = (I - s*<V>'/n)*H*(I - <V>*s'/n)/2 + diag(sigmoid(<v>))",
		"<V> = H*y/4", "<V> = H*g_new/4 - H*g/4", "H = H - (H*y*y'*H)/(9*n + abs(y'*H*y))", "H = <S>*I",
		"M = M/2 + <V>*<V>'/n", "M = M - M*s*<V>'*M/(9*n + abs(s'*M*y))", "M = solve(M/n + 3*I, I) + diag(sigmoid(<v>))", "M = M'/2 + H/4",
		"remember A = <v>, B = <V>, w = <s>", "if <c>:\n  remember A = s, B = y, w = <S>",
	},
	"order": {"newest..oldest", "oldest..newest"}, "F": {"A", "B"},
}

var leaves = map[string][]string{"s": {"<S>", "<S>", "0.7", "f"}, "v": {"<V>", "<V>", "x", "g"}}

const randomTemplate = `name: random
driver: line-search
params:
  memory: {default: 3, integer: true, min: 1}
state:
  H: {shape: symmetric, start: I}
  M: {shape: matrix, start: I}
  u: {shape: vector, start: g}
  e: {shape: scalar, start: 0.3}
history: {keep: memory, vectors: [A, B], scalars: [w]}
search: backtracking
direction: |
%s
trial: x + alpha*(%s)
update: |
%s
`

var placeholder = regexp.MustCompile(`<\w+>`)

func randomSpec(seed uint64) string {
	random := rand.New(rand.NewPCG(seed, 0))
	var expand func(text string, depth int) string
	expand = func(text string, depth int) string {
		return placeholder.ReplaceAllStringFunc(text, func(symbol string) string {
			choices := grammar[strings.Trim(symbol, "<>")]
			if leaf := leaves[strings.Trim(symbol, "<>")]; leaf != nil && random.IntN(4) < depth {
				choices = leaf
			}
			return expand(choices[random.IntN(len(choices))], depth+1)
		})
	}
	block := func(text string) string { return "  " + strings.ReplaceAll(expand(text, 0), "\n", "\n  ") }
	return fmt.Sprintf(randomTemplate,
		block("a = e\nb = f\nc = 0.5\np = -H*g/4\nq = u\nr = x\n"+strings.Repeat("<statement>\n", 4)+"d = p + a*q + b*r"),
		expand("d + <v>", 1),
		block(strings.Repeat("<change>\n", 4)+"remember A = s, B = y, w = 0.5\nu = sigmoid(p + q + r)\ne = sigmoid(a + b + c)"))
}
