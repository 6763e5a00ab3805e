package suites

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/optbench/optbench/internal/yamlfile"
	"github.com/optbench/optbench/problems"
)

// entries reads a problem: one entry, or one for each of its sizes.
func (r suiteReader) entries(n *yamlfile.Node) []Entry {
	if n.Kind == yamlfile.Scalar {
		return []Entry{{Name: entryName(n.Text()), Request: problems.Request{Problem: r.spec(n)}}}
	}
	n.Allow(append([]string{
		"name", "family", "source", "problem", "size", "params", "data", "synthetic", "response", "columns", "drop", "categories", "weights", "offset",
		"loss", "l1", "l2", "path", "intercept", "lower", "upper", "penalty", "groups", "components", "threads", "start", "reference", "own_time",
	}, ruleKeys...)...)
	e := Entry{
		Family: n.Get("family").Text(), Source: n.Get("source").Text(), Request: r.request(n),
		Reference: r.spec(n.Get("reference")), OwnTime: n.Get("own_time").Bool(), Rules: r.rules(n),
	}
	e.Name = cmp.Or(n.Get("name").Text(), entryName(n.Get("problem").Text()), filepath.Base(cmp.Or(e.Request.Data, "synthetic")))
	if n.Get("optimum").Given() && !e.Best {
		e.Optimum = new(n.Get("optimum").Number())
	}
	for _, x := range n.Get("start").List() {
		e.Start = append(e.Start, x.Number())
	}
	if n.Get("size").Kind != yamlfile.List {
		e.Request.Size = count(n.Get("size"), maxCount)
		return []Entry{e}
	}
	var sized []Entry
	for _, size := range n.Get("size").List() {
		s := e
		s.Request.Size = count(size, maxCount)
		s.Name, s.Family = fmt.Sprintf("%s-%d", e.Name, s.Request.Size), cmp.Or(e.Family, e.Name)
		sized = append(sized, s)
	}
	if sized == nil {
		n.Get("size").Failf("the list of sizes is empty")
	}
	return sized
}

func (r suiteReader) request(n *yamlfile.Node) problems.Request {
	request := problems.Request{
		Problem: r.spec(n.Get("problem")), Data: r.path(n.Get("data")), Response: n.Get("response").Text(),
		Columns: n.Get("columns").Texts(), Drop: n.Get("drop").Texts(), Categories: n.Get("categories").Texts(),
		Weights: n.Get("weights").Text(), Offset: n.Get("offset").Text(),
		Loss: r.spec(n.Get("loss")), L1: n.Get("l1").Number(), L2: n.Get("l2").Number(), Intercept: n.Get("intercept").Bool(),
		Lower: bounds(n.Get("lower")), Upper: bounds(n.Get("upper")), Penalty: r.spec(n.Get("penalty")),
		Path: count(n.Get("path"), maxCount), Components: count(n.Get("components"), maxCount), Threads: count(n.Get("threads"), maxThreads),
	}
	for _, label := range n.Get("groups").List() {
		request.Groups = append(request.Groups, label.Number())
	}
	for _, param := range n.Get("params").Entries() {
		if request.Params == nil {
			request.Params = map[string]string{}
		}
		request.Params[param.Key] = param.Text()
	}
	if s := n.Get("synthetic"); s.Given() {
		s.Allow("rows", "cols", "per_row", "ones", "seed", "correlation", "classes")
		request.Synthetic = &problems.Synthetic{
			Rows: count(s.Need("rows"), maxCount), Cols: count(s.Need("cols"), maxCount), PerRow: count(s.Get("per_row"), maxCount),
			Ones: s.Get("ones").Bool(), Seed: uint64(s.Get("seed").Int()), Correlation: s.Get("correlation").Number(),
			ClassCount: count(s.Get("classes"), maxCount),
		}
	}
	return request
}

// bounds reads numbers, of which any may be inf or -inf, also with YAML's dot.
func bounds(n *yamlfile.Node) (all problems.Bounds) {
	for _, item := range n.List() {
		v, err := strconv.ParseFloat(strings.Replace(strings.ToLower(item.Text()), ".inf", "inf", 1), 64)
		if err != nil || math.IsNaN(v) {
			item.Failf("a bound must be a number, inf or -inf, not %q", item.Text())
		}
		all = append(all, v)
	}
	return all
}
