package author

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/baton/harness/internal/project"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
	"example.com/baton/openapi"
)

// Existing is what a team already has.
type Existing struct {
	APIs   []string // each FILE or NAME=FILE
	Agents []string // each COMMAND or NAME=COMMAND; the sender comes first
	// URLEnvs and TokenEnvs name the variables that the agents read, in the order of APIs.
	URLEnvs, TokenEnvs []string
}

// Adopt writes the project's file for existing agents and descriptions into dir. [Learn] adds the rest.
func Adopt(dir string, have Existing) (Notes, error) {
	switch {
	case len(have.Agents) < 2:
		return nil, usage("a handoff needs two agents").
			WithFix("give the sender, then the receiver: --agent 'python3 research.py' --agent 'python3 billing.py'")
	case max(len(have.URLEnvs), len(have.TokenEnvs)) > len(have.APIs):
		return nil, usage("each --url-env and --token-env needs its --api")
	}
	var text strings.Builder
	var about Notes
	text.WriteString("version: 1\n")
	if len(have.APIs) > 0 {
		text.WriteString("apis:\n")
	}
	taken := map[string]bool{}
	for i, given := range have.APIs {
		name, spec, err := adoptAPI(dir, given)
		if err = errors.Join(err, claim(taken, "api", name)); err != nil {
			return nil, err
		}
		url := cmp.Or(nth(have.URLEnvs, i), project.VariablePrefix(name)+"_URL")
		token := cmp.Or(nth(have.TokenEnvs, i), project.VariablePrefix(name)+"_TOKEN")
		fmt.Fprintf(&text, "  %s: {spec: %s, url_env: %s, token_env: %s}\n", flow(name), flow(spec), flow(url), flow(token))
		about.add("mock", "%s: agents must take its URL from %s, and any token from %s", name, url, token)
	}
	text.WriteString("agents:\n")
	for _, given := range have.Agents {
		name, command, err := adoptAgent(given)
		if err = errors.Join(err, claim(taken, "agent", name)); err != nil {
			return nil, err
		}
		fmt.Fprintf(&text, "  %s: {run: %s}\n", flow(name), flow(command))
	}
	notes, err := create(dir, projectFiles(dir, text.String()))
	if err != nil {
		return nil, err
	}
	learn := "baton learn"
	if len(have.Agents) > 2 {
		learn += " SENDER RECEIVER"
	}
	about.add("next", "%s --input 'what the sender is given, as JSON or text'", inFolder(dir, learn))
	return append(notes, about...), nil
}

func nth(texts []string, i int) string {
	if i < len(texts) {
		return texts[i]
	}
	return ""
}

func claim(taken map[string]bool, flag, name string) error {
	if name != "" && taken[flag+" "+name] {
		return usage("--%s: two are called %q", flag, name).WithFix("name them, as in --%s NAME=…", flag)
	}
	taken[flag+" "+name] = true
	return nil
}

// A name starts in lower case, so that a command which starts with VARIABLE=text is not taken for one.
var namedArgument = regexp.MustCompile(`(?s)^(?:([a-z][\w-]*)=)?(.*)$`)

// generic names of files and folders say nothing about what they hold.
var generic = strings.Fields("openapi swagger api apis spec specs schema doc docs main index app agent agents run src cmd bin dist build")

// nameFrom returns the last part of a file's path that says something, less any ending.
func nameFrom(file string) string {
	for _, part := range slices.Backward(strings.Split(filepath.ToSlash(file), "/")) {
		stem, _, _ := strings.Cut(part, ".")
		words := slices.DeleteFunc(naming.Words(stem), func(word string) bool { return slices.Contains(generic, word) })
		if len(words) > 0 {
			return strings.Join(words, "_")
		}
	}
	return ""
}

func adoptAPI(dir, given string) (name, spec string, err error) {
	parts := namedArgument.FindStringSubmatch(given)
	description, err := openapi.Load(parts[2])
	if err != nil {
		return "", "", err
	}
	name = cmp.Or(parts[1], nameFrom(filepath.Base(parts[2])), nameFrom(nth(naming.Words(description.Title), 0)), "api")
	spec, err = relativePath(dir, parts[2])
	return name, spec, err
}

// relativePath returns the path from a folder to a file, with forward slashes.
func relativePath(dir, file string) (string, error) {
	dir, badDir := filepath.Abs(dir)
	file, badFile := filepath.Abs(file)
	if way, err := filepath.Rel(dir, file); err == nil { // There is none between Windows drives.
		file = way
	}
	return filepath.ToSlash(file), errors.Join(badDir, badFile)
}

func adoptAgent(given string) (name, command string, err error) {
	parts := namedArgument.FindStringSubmatch(given)
	var words project.Command
	if err := words.DecodeNode(&value.Node{Pos: value.Pos{File: "--agent " + value.ShellWord(given)}, Value: parts[2]}); err != nil {
		return "", "", err
	}
	name = parts[1]
	for _, word := range slices.Backward(words) {
		if !strings.HasPrefix(word, "-") && !strings.Contains(word, "{{") && (len(words) == 1 || word != words[0] || path.Dir(word) != ".") {
			name = cmp.Or(name, nameFrom(word))
		}
	}
	if name == "" {
		return "", "", usage("--agent: %q suggests no name", given).WithFix("write --agent NAME=%s", value.ShellWord(given))
	}
	return name, parts[2], nil
}
