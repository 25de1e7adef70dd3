// Package starter starts a project, for `baton init`: a sample ([Sample]), or one for the agents that a team has
// ([Adopt]).
package starter

import (
	"embed"
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"strings"

	"example.com/baton/harness/internal/author"
	"example.com/baton/internal/value"
)

//go:embed common */agents/*.py */agents/*.mts */agents/*.go
var samples embed.FS

const starterProject = `version: 1
apis:
  billing: {spec: openapi/billing.yaml}  # Agents find its mock at BILLING_URL, with BILLING_TOKEN.
agents:
  research: {run: %s, timeout: %s}
  billing: {run: %s, timeout: %[2]s}
contracts:
  refund:
    from: research
    to: billing
    ids: [customer_id, invoice_id]  # Each is taken away in turn, and billing must ask for it.
    prose: [summary]                # Rewording it does not change the golden.
`

// A language is one in which the starter's agents are written.
type language struct {
	name, agent string // agent is the arguments that run one, with %s for its name
	needs       string
	timeout     string     // long enough for a first run that compiles
	checks      [][]string // each a command line that succeeds only if its program can run the agents
}

var languages = []language{
	{"python", "agents/%s.py", "Python 3", "30s", [][]string{{"python3", "--version"}, {"python", "--version"}}},
	{"go", "run agents/main.go %s", "Go", "5m", [][]string{{"go", "version"}}},
	{"typescript", "agents/%s.mts", "Node.js 22.18 or later, tsx or Bun", "2m", [][]string{
		{"node", "-e", "process.exit(process.features.typescript ? 0 : 1)"},
		{"tsx", "--version"}, {"bun", "--version"},
	}},
}

// Languages names those that [Sample] takes.
func Languages() (names []string) {
	for _, l := range languages {
		names = append(names, l.name)
	}
	return names
}

// installedCommand returns the first of the language's commands that this machine has, or else the usual one.
func (l language) installedCommand() (command string, found bool) {
	for _, check := range l.checks {
		if exec.Command(check[0], check[1:]...).Run() == nil {
			return check[0], true
		}
	}
	return l.checks[0][0], false
}

// chooseLanguage returns the named language, or else the first that this machine can run.
func chooseLanguage(name string) (language, error) {
	for _, l := range languages {
		if name == l.name {
			return l, nil
		}
	}
	if name != "" {
		return language{}, value.Name{Text: name}.Unknown("language", Languages())
	}
	for _, l := range languages {
		if _, found := l.installedCommand(); found {
			return l, nil
		}
	}
	return languages[0], nil
}

// Sample writes a small project into dir, with two agents, an API, a scenario and its goldens.
func Sample(dir, languageName string) (author.Notes, error) {
	l, err := chooseLanguage(languageName)
	if err != nil {
		return nil, err
	}
	program, found := l.installedCommand()
	command := func(agent string) string { return program + " " + fmt.Sprintf(l.agent, agent) }
	files := author.ProjectFiles(dir, fmt.Sprintf(starterProject, command("research"), l.timeout, command("billing")))
	for _, root := range []string{"common", l.name} {
		err := fs.WalkDir(samples, root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				files[strings.TrimPrefix(path, root+"/")], err = samples.ReadFile(path)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	notes, err := author.Create(dir, files)
	if err != nil {
		return nil, err
	}
	if !found {
		notes.Add("warning", "the agents need %s, which is not here", l.needs)
	}
	notes.Add("next", "%s", inFolder(dir, "baton test"))
	return notes, nil
}

func inFolder(dir, command string) string {
	if filepath.Clean(dir) == "." {
		return command
	}
	return "cd " + value.ShellWord(dir) + " && " + command
}
