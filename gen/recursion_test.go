package gen

import (
	"strings"
	"testing"
)

// recursion is a two-loop recursion, with weights that keep random pairs from
// blowing it up, and a guard that skips about a third of them.
const recursion = `name: recursion
driver: line-search
params:
  memory: {default: 4, integer: true, min: 1}
state:
  gamma: {shape: scalar, start: 1}
history: {keep: memory, vectors: [S, Y], scalars: [rho]}
search: backtracking
direction: |
  q = -g
  for i = newest..oldest:
    a[i] = rho[i]*(S[i]'*q)
    q = q - a[i]*Y[i]
  q = gamma*q
  for i = oldest..newest:
    b = rho[i]*(Y[i]'*q)
    q = q + (a[i] - b)*S[i]
  d = q
update: |
  if f_new > 0.3:
    remember S = s, Y = y, rho = 1/(n + s'*s)
    gamma = f_new
`

// recursions are changes to recursion, as pairs of old and new text, with the
// numbers of Grams derived and extended and of loops blocked.
var recursions = []variant{
	{nil, 1, 0, 2},
	{[]string{"default: 4", "default: 11", "rho[i]*(S[i]'*q)", "rho[i]*q'*S[i]", "gamma*q", "sigmoid(x) .* q/2"}, 1, 0, 2},
	{[]string{"rho[i]*(Y[i]'*q)", "Y[i]'*q/(n + Y[i]'*Y[i])"}, 2, 0, 4}, // rotate copies both for the empty history
	// The products with a new Y are not the change in those with the start.
	{[]string{"q = -g", "q = x - g"}, 0, 1, 2},
	{[]string{"Y = y,", "Y = y/2,"}, 0, 1, 2},
	{[]string{"    gamma = f_new", "    remember S = y, Y = y, rho = 0.5/n"}, 0, 1, 2},
	{[]string{"  for i = newest..oldest:\n    a[i] = rho[i]*(S[i]'*q)\n    q = q - a[i]*Y[i]\n", "  if f > 0.5:\n    for i = newest..oldest:\n      q = q - rho[i]*(S[i]'*q)*Y[i]\n", "a[i] - b", "0.1 - b"}, 0, 2, 2},
	// The second loop needs the other triangle.
	{[]string{"oldest..newest", "newest..oldest"}, 1, 1, 2},
	// The start's factor changes before the loop ends.
	{[]string{"q = -g", "h = f\n  q = h*g", "    q = q - a", "    h = h/2\n    q = q - a", "d = q", "d = h*q"}, 0, 1, 2},
	// The first loop is not of the form.
	{[]string{"q = q - a[i]*Y[i]", "q = q/2 - a[i]*Y[i]"}, 0, 2, 2},
	// Only the second loop's scalars are needed, so its last panel dies beside a sweep.
	{[]string{"  for i = oldest", "  c = 0\n  for i = oldest", "    q = q + (a", "    c = c + b\n    q = q + (a", "d = q", "d = c*g"}, 1, 0, 1},
	// x and q are read after the sweeps that could have overwritten them.
	{[]string{"gamma = f_new", "gamma = sigmoid(x'*s/n + q'*g/n)"}, 1, 0, 2},
}

type variant struct {
	changes                    []string
	derived, extended, blocked int
}

func (v variant) text(t *testing.T) string {
	t.Helper()
	text := recursion
	for i := 0; i < len(v.changes); i += 2 {
		if !strings.Contains(text, v.changes[i]) {
			t.Fatalf("the recursion lacks %q", v.changes[i])
		}
		text = strings.Replace(text, v.changes[i], v.changes[i+1], 1)
	}
	return text
}
