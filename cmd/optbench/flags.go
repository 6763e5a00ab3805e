package main

import (
	"fmt"
	"strings"
)

// parseSet turns the values of --set into what Algorithm.New takes. Declare the
// flag as a StringArray, since a value may hold commas.
func parseSet(pairs []string) (map[string]any, error) {
	set := make(map[string]any, len(pairs))
	for _, pair := range pairs {
		name, value, found := strings.Cut(pair, "=")
		if name = strings.TrimSpace(name); !found || name == "" {
			return nil, fmt.Errorf("--set takes NAME=VALUE, not %q", pair)
		}
		if _, repeated := set[name]; repeated {
			return nil, fmt.Errorf("--set gives %s twice", name)
		}
		set[name] = strings.TrimSpace(value)
	}
	return set, nil
}
