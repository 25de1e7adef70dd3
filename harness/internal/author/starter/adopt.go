package starter

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/baton/harness/internal/author"
	"example.com/baton/harness/internal/author/yaml"
	"example.com/baton/harness/internal/config/project"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
	"example.com/baton/openapi"
)

// Existing is what a team already has: an app or several agents, and the APIs that they call.
type Existing struct {
	App    string   // COMMAND or NAME=COMMAND
	Agents []string // each COMMAND or NAME=COMMAND; the sender comes first
	// HTTP is set for an app that is a server. It is the path to POST to, and Body is what to send there.
	HTTP string
	Body any

	APIs []string // each FILE or NAME=FILE
	// URLEnvs and TokenEnvs name the variables that the agents read, in the order of APIs.
	URLEnvs, TokenEnvs []string
}

// Adopt writes the project's file for an existing app or existing agents into dir. `baton learn` adds the rest.
func Adopt(dir string, have Existing) (author.Notes, error) {
	if err := have.check(); err != nil {
		return nil, err
	}
	apis, apiNotes, err := adoptAPIs(dir, have)
	if err != nil {
		return nil, err
	}
	adopt, next := adoptAgents, "baton learn --input 'what the sender is given, as JSON or text'"
	if have.App != "" {
		adopt, next = adoptApp, "baton learn --live --input 'what the user says' --input 'what the user says next'"
	} else if len(have.Agents) > 2 {
		next = "baton learn SENDER RECEIVER --input 'what the sender is given, as JSON or text'"
	}
	programs, err := adopt(have)
	if err != nil {
		return nil, err
	}
	notes, err := author.Create(dir, author.ProjectFiles(dir, "version: 1\n"+apis+programs))
	if err != nil {
		return nil, err
	}
	notes = append(notes, apiNotes...)
	notes.Add("next", "%s", inFolder(dir, next))
	return notes, nil
}

func (have Existing) check() error {
	switch {
	case have.App == "" && (have.HTTP != "" || have.Body != nil):
		return value.Usage("--http and --body need --app")
	case have.App == "" && len(have.Agents) < 2:
		return value.Usage("a handoff needs two agents").WithFix("give the sender, then the receiver: " +
			"--agent 'python3 research.py' --agent 'python3 billing.py'; or give one program with both as --app")
	case have.HTTP != "" && have.HTTP[0] != '/':
		return value.Usage("--http takes a path, since Baton chooses the host and the port").
			WithFix("write --http /chat")
	case max(len(have.URLEnvs), len(have.TokenEnvs)) > len(have.APIs):
		return value.Usage("each --url-env and --token-env needs its --api")
	}
	return nil
}

// adoptAPIs returns the project's key apis, and notes on how agents reach the mocks.
func adoptAPIs(dir string, have Existing) (text string, notes author.Notes, err error) {
	var names []string
	for i, given := range have.APIs {
		name, file := splitName(given)
		description, err := openapi.Load(file)
		if err != nil {
			return "", nil, err
		}
		name = cmp.Or(name, nameFrom(filepath.Base(file)), nameFrom(naming.FirstWord(description.Title)), "api")
		spec, err := author.RelativePath(dir, file)
		if err = errors.Join(err, checkUnused("api", name, names)); err != nil {
			return "", nil, err
		}
		names = append(names, name)
		url := cmp.Or(itemAt(have.URLEnvs, i), project.VariablePrefix(name)+"_URL")
		token := cmp.Or(itemAt(have.TokenEnvs, i), project.VariablePrefix(name)+"_TOKEN")
		text += fmt.Sprintf("  %s: {spec: %s, url_env: %s, token_env: %s}\n",
			yaml.Flow(name), yaml.Flow(spec), yaml.Flow(url), yaml.Flow(token))
		notes.Add("mock", "%s: agents must take its URL from %s, and any token from %s", name, url, token)
	}
	if text != "" {
		text = "apis:\n" + text
	}
	return text, notes, nil
}

// adoptAgents returns the project's key agents.
func adoptAgents(have Existing) (string, error) {
	var names []string
	var lines strings.Builder
	for _, given := range have.Agents {
		name, command, err := namedCommand("agent", given)
		if err != nil {
			return "", err
		}
		if name == "" {
			return "", value.Usage("--agent: %q suggests no name", given).
				WithFix("write --agent NAME=%s", value.ShellWord(given))
		}
		if err := checkUnused("agent", name, names); err != nil {
			return "", err
		}
		names = append(names, name)
		fmt.Fprintf(&lines, "%s: {run: %s}\n", yaml.Flow(name), yaml.Flow(command))
	}
	return yaml.Under("agents", lines.String()), nil
}

// adoptApp returns the project's key apps.
func adoptApp(have Existing) (string, error) {
	name, command, err := namedCommand("app", have.App)
	if err != nil {
		return "", err
	}
	keys := yaml.Entry("run", command)
	if have.HTTP != "" {
		keys = yaml.Entry("serve", command) + yaml.Entry("http", have.HTTP)
	}
	if have.Body != nil {
		keys += yaml.Entry("body", have.Body)
	}
	keys += "timeout: 2m\n" // One turn may take many calls to a real model.
	return yaml.Under("apps", yaml.Under(cmp.Or(name, "app"), keys)), nil
}

// itemAt returns texts[i], or "" if the list is too short.
func itemAt(texts []string, i int) string {
	if i < len(texts) {
		return texts[i]
	}
	return ""
}

func checkUnused(flag, name string, taken []string) error {
	if slices.Contains(taken, name) {
		return value.Usage("--%s: two are called %q", flag, name).WithFix("name them, as in --%s NAME=…", flag)
	}
	return nil
}

// A name starts in lower case, so that a command which starts with VARIABLE=text is not taken for one.
var namedArgument = value.Pattern(`(?s)^(?:([a-z][\w-]*)=)?(.*)$`)

// splitName splits an argument of the form [NAME=]REST.
func splitName(given string) (name, rest string) {
	parts := namedArgument().FindStringSubmatch(given)
	return parts[1], parts[2]
}

// namedCommand checks a flag's argument of the form [NAME=]COMMAND. Without a name it takes one from the
// last word of the command that suggests any, and returns "" if none does.
func namedCommand(flag, given string) (name, command string, err error) {
	name, command = splitName(given)
	var words project.Command
	pos := value.Pos{File: "--" + flag + " " + value.ShellWord(given)}
	if err := words.DecodeNode(&value.Node{Pos: pos, Value: command}); err != nil {
		return "", "", err
	}
	for i, word := range slices.Backward(words) {
		isInterpreter := i == 0 && len(words) > 1 && path.Dir(word) == "." || interpreter().MatchString(word)
		// An agent's option may name its role, but an app's is a setting, such as its port.
		isSetting := flag == "app" && i > 0 && strings.HasPrefix(words[i-1], "--") && path.Ext(word) == ""
		if !isInterpreter && !isSetting && !notAName().MatchString(word) {
			name = cmp.Or(name, nameFrom(word))
		}
	}
	return name, command, nil
}

var (
	interpreter = value.Pattern(`(?:^|[/\\])(?:python[\d.]*|node|tsx|ts-node|bun|deno|uv|[ug]\w*corn)(?:\.exe)?$`)
	// notAName matches an option, a number or an address, and a word with a variable or a placeholder in it.
	notAName = value.Pattern(`^-|^[\d.:]+$|^localhost\b|[$={]`)
)

// genericNames are those of files and folders that say nothing about what they hold.
var genericNames = strings.Fields(`openapi swagger api apis spec specs schema doc docs main index app agent agents
	run src cmd bin dist build`)

// nameFrom returns the last part of a file's path that says something, less any ending.
func nameFrom(file string) string {
	for _, part := range slices.Backward(strings.Split(filepath.ToSlash(file), "/")) {
		stem, _, _ := strings.Cut(part, ".")
		words := slices.DeleteFunc(naming.Words(stem), func(w string) bool { return slices.Contains(genericNames, w) })
		if len(words) > 0 {
			return strings.Join(words, "_")
		}
	}
	return ""
}
