package checkout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
)

// Commit identifies a commit to people.
type Commit struct {
	Hash    string `json:"hash"`
	Date    string `json:"date"`
	Subject string `json:"subject"`
}

// Short returns the start of the hash.
func (c Commit) Short() string { return fmt.Sprintf("%.10s", c.Hash) }

// Commits lists the range "A..B" along first parents, oldest first, after the
// commit that it starts from. That is A, unless the branches have forked.
func Commits(ctx context.Context, span string) ([]Commit, error) {
	from, to, found := strings.Cut(span, "..")
	if !found || strings.HasPrefix(to, ".") {
		return nil, fmt.Errorf("a range of commits is A..B, such as v1.0..HEAD; not %q", span)
	}
	if _, err := Root(ctx); err != nil {
		return nil, err
	}
	first, firstErr := commitOf(ctx, cmp.Or(from, "HEAD"))
	last, lastErr := commitOf(ctx, cmp.Or(to, "HEAD"))
	if err := errors.Join(firstErr, lastErr); err != nil {
		return nil, err
	}
	commits, err := describe(ctx, "--first-parent", "--reverse", first+".."+last)
	if len(commits) == 0 {
		return nil, cmp.Or(err, fmt.Errorf("the range %s holds no commit; the older one comes first", span))
	}
	start, err := describe(ctx, "--max-count=1", commits[0].Hash+"^")
	if err != nil {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("the two ends of %s share no history; a shallow clone may need git fetch --unshallow", span))
	}
	return append(start, commits...), nil
}

func describe(ctx context.Context, args ...string) (commits []Commit, err error) {
	listing, err := git(ctx, "", nil, append(append([]string{"rev-list", "--encoding=UTF-8", "--format=%H%x00%cs%x00%s"}, args...), "--")...)
	for line := range strings.SplitSeq(listing, "\n") {
		if fields := strings.SplitN(line, "\x00", 3); len(fields) == 3 {
			commits = append(commits, Commit{fields[0], fields[1], fields[2]})
		}
	}
	return commits, err
}
