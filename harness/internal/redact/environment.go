package redact

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/internal/value"
)

const placeholderPrefix = "baton-placeholder-"

// Placeholder returns what an agent gets in place of the credential in a variable. It holds the variable's name, so
// that an error which quotes it says what was withheld.
func Placeholder(variable string) string { return placeholderPrefix + variable }

// HasPlaceholder reports whether text holds the placeholder of any credential.
func HasPlaceholder(text string) bool { return strings.Contains(text, placeholderPrefix) }

var placeholderPattern = value.Pattern(placeholderPrefix + `\w+`)

// FindPlaceholder returns the first placeholder in text, or "".
func FindPlaceholder(text string) string {
	if !HasPlaceholder(text) {
		return ""
	}
	return placeholderPattern().FindString(text)
}

// Environment is the variables that a run starts with: Baton's own, and those in the project's .env files. It knows
// which of them are credentials. A nil Environment has Baton's own variables, and takes none for a credential.
type Environment struct {
	variables    map[string]string
	dotenvFiles  []map[string]string
	placeholders []string
	redactor     *value.Redactor
}

// ReadEnvironment reads Baton's variables and the project's .env files. With a nil project, it reads those of the
// working folder. Its error is a [value.Error], and quotes nothing from a file.
func ReadEnvironment(p *project.Project) (*Environment, error) {
	if p == nil {
		dir, _ := os.Getwd() // Without it, only the folders above are not searched.
		p = &project.Project{Dir: dir}
	}
	sources := []map[string]string{inheritedVariables()}
	for _, file := range dotenvFiles(p.Dir) {
		variables, err := readDotenv(p.Dir, file)
		if err != nil {
			return nil, err
		}
		sources = append(sources, variables)
	}

	e := &Environment{variables: map[string]string{}, dotenvFiles: sources[1:]}
	var secrets []value.Labelled // A value that another source overrides is still a secret.
	for _, source := range slices.Backward(sources) {
		maps.Copy(e.variables, source)
		for name, text := range source {
			secrets = append(secrets, secretsIn(name, text)...)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(e.variables)) {
		if text, isCredential := withhold(name, e.variables[name]); isCredential {
			e.placeholders = append(e.placeholders, name+"="+text)
		}
	}
	for _, agent := range p.Agents {
		secrets = append(secrets, e.passedOn(agent)...)
	}
	e.redactor = newRedactor(secrets)
	return e, nil
}

func inheritedVariables() map[string]string {
	variables := map[string]string{}
	for _, entry := range os.Environ() {
		name, text, _ := strings.Cut(entry, "=")
		variables[name] = text
	}
	return variables
}

// passedOn returns the secrets that baton.yaml gives an agent. A variable with an innocent name is one of them if it
// fills a credential, as in `Authorization: Bearer {{env.STAGING}}`.
func (e *Environment) passedOn(agent *project.Agent) (secrets []value.Labelled) {
	if agent.App != nil {
		agent = &agent.App.Agent
	}
	for _, templates := range []map[string]string{agent.Env, agent.Headers} {
		for name, template := range templates {
			pieces, _ := project.ParseTemplate(template) // checked when the project was loaded
			for _, piece := range pieces {
				switch {
				case piece.Source == "env":
					secrets = append(secrets, secretsIn(name, e.Get(piece.Text))...)
				case piece.Source == "" && len(pieces) == 1:
					secrets = append(secrets, secretsIn(name, piece.Text)...)
				}
			}
		}
	}
	return secrets
}

// newRedactor hides each secret everywhere, but a short or plain one only beside its label.
func newRedactor(secrets []value.Labelled) *value.Redactor {
	var distinctive []string
	var plain []value.Labelled
	for _, secret := range secrets {
		if IsPlain(secret.Secret) {
			plain = append(plain, secret)
		} else {
			distinctive = append(distinctive, secret.Secret)
			distinctive = append(distinctive, randomParts(secret.Secret)...)
		}
	}
	slices.SortFunc(plain, func(a, b value.Labelled) int {
		return cmp.Or(cmp.Compare(a.Label, b.Label), cmp.Compare(a.Secret, b.Secret))
	})
	return value.NewRedactor(distinctive...).WithLabelled(slices.Compact(plain)...)
}

var longWord = value.Pattern(`[A-Za-z0-9]{16,}`)

// randomParts returns the long runs of letters and digits in a secret. Programs escape the other characters in many
// ways, as in \u00e9, \xc3 or \/, but they leave these runs as they are.
func randomParts(secret string) []string {
	return slices.DeleteFunc(longWord().FindAllString(secret, -1), func(part string) bool {
		return value.AllDigits(part) || !strings.ContainsAny(part, "0123456789")
	})
}

// Get returns a variable's real value. Baton's own environment wins over a .env file.
func (e *Environment) Get(name string) string {
	if text, isSet := os.LookupEnv(name); isSet || e == nil {
		return text
	}
	return e.variables[name]
}

// InDotenv reports whether one of the project's .env files sets a variable.
func (e *Environment) InDotenv(name string) bool {
	return e != nil && slices.ContainsFunc(e.dotenvFiles, func(file map[string]string) bool { return file[name] != "" })
}

// Placeholders returns NAME=placeholder for each credential, sorted by name. A dotenv library leaves a variable alone
// once it is set, so these also withhold the credentials that stand only in a .env file.
func (e *Environment) Placeholders() []string {
	if e == nil {
		return nil
	}
	return e.placeholders
}

// Redactor returns what hides the value of each credential, whether it was withheld or passed on.
func (e *Environment) Redactor() *value.Redactor {
	if e == nil {
		return nil
	}
	return e.redactor
}
