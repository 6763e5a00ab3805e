package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/rogpeppe/go-internal/testscript"
)

var expression = regexp.MustCompile(`\$\{\{(.*?)\}\}`)

// runAction runs the steps of action.yml as GitHub's runner does, up to the first
// that fails. Its arguments set values of expressions, as inputs.base=main or =@FILE;
// a step whose output is given is left out. It leaves the job summary in
// $WORK/summary, and the Action's outputs and exit status on standard output.
func runAction(ts *testscript.TestScript, _ bool, args []string) {
	var action struct {
		Inputs  map[string]struct{ Default string }
		Outputs map[string]struct{ Value string }
		Runs    struct {
			Steps []struct {
				ID, Run string
				Folder  string `yaml:"working-directory"`
				Env     map[string]string
			}
		}
	}
	ts.Check(yaml.Unmarshal([]byte(ts.ReadFile(filepath.Join(ts.Getenv("MODULE"), "action.yml"))), &action))
	values := map[string]string{}
	expand := func(text string) string {
		return expression.ReplaceAllStringFunc(text, func(whole string) string {
			for name := range strings.SplitSeq(expression.FindStringSubmatch(whole)[1], "||") {
				if value := values[strings.TrimSpace(name)]; value != "" {
					return value
				}
			}
			return ""
		})
	}
	for name, input := range action.Inputs {
		values["inputs."+name] = expand(input.Default)
	}
	for _, arg := range args {
		name, value, _ := strings.Cut(arg, "=")
		if file, ok := strings.CutPrefix(value, "@"); ok {
			value = strings.TrimSpace(ts.ReadFile(file))
		}
		values[name] = strings.ReplaceAll(value, `\n`, "\n")
	}
	work := ts.Getenv("WORK")
	summary, output := filepath.Join(work, "summary"), filepath.Join(work, "output")
	ts.Check(os.WriteFile(summary, nil, 0o644))
	ended := "exit status 0"
	for _, step := range action.Runs.Steps {
		if strings.Contains(strings.Join(args, " "), "steps."+step.ID+".outputs.") {
			continue
		}
		ts.Check(os.WriteFile(output, nil, 0o644))
		command := []string{
			"GITHUB_ACTION_PATH=" + ts.Getenv("MODULE"), "GITHUB_OUTPUT=" + output, "GITHUB_STEP_SUMMARY=" + summary,
			"GITHUB_SERVER_URL=https://git.invalid", "RUNNER_TEMP=" + work,
		}
		for name, value := range step.Env {
			command = append(command, name+"="+expand(value))
		}
		err := ts.Exec("env", append(command, "bash", "-eo", "pipefail", "-c", `cd "${1:-.}"; `+expand(step.Run), "-", expand(step.Folder))...)
		for line := range strings.Lines(ts.ReadFile(output)) {
			name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
			values["steps."+step.ID+".outputs."+name] = value
		}
		if err != nil {
			ended = err.Error()
			break
		}
	}
	for name, output := range action.Outputs {
		ended += "\n" + name + "=" + expand(output.Value)
	}
	_, _ = ts.Stdout().Write([]byte(ended + "\n"))
}
