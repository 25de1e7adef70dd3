package secrets

import (
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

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
	// IsTestData becomes [Redactor.IsTestData]. Set it before the first use of [Environment.Redactor].
	IsTestData func(text string) bool

	variables    map[string]string
	dotenvFiles  []map[string]string
	placeholders []string
	secrets      []Labelled
	redactor     func() *Redactor
}

// ReadEnvironment reads Baton's variables and the .env files of a folder. Its error is a [value.Error], and quotes
// nothing from a file.
func ReadEnvironment(dir string) (*Environment, error) {
	sources := []map[string]string{inheritedVariables()}
	for _, file := range dotenvFiles(dir) {
		variables, err := readDotenv(dir, file)
		if err != nil {
			return nil, err
		}
		sources = append(sources, variables)
	}

	e := &Environment{variables: map[string]string{}, dotenvFiles: sources[1:]}
	for _, source := range slices.Backward(sources) {
		maps.Copy(e.variables, source)
		for name, text := range source {
			e.Add(name, text) // A value that another source overrides is still a secret.
		}
	}
	for _, name := range slices.Sorted(maps.Keys(e.variables)) {
		if text, isCredential := withhold(name, e.variables[name]); isCredential {
			e.placeholders = append(e.placeholders, name+"="+text)
		}
	}
	e.redactor = sync.OnceValue(func() *Redactor {
		return (&Redactor{IsTestData: e.IsTestData}).WithLabelled(e.secrets...)
	})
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

// Add takes note of a variable or a header that an agent is given, so that any secret in it is hidden too. Call it
// before the first use of [Environment.Redactor].
func (e *Environment) Add(name, text string) { e.secrets = append(e.secrets, secretsIn(name, text)...) }

var longWord = value.Pattern(`[A-Za-z0-9]{16,}`)

// randomParts returns the long runs of letters and digits in a secret. Programs escape the other characters in many
// ways, as in \u00e9, \xc3 or \/, but they leave these runs as they are.
func randomParts(secret string) []string {
	return slices.DeleteFunc(longWord().FindAllString(secret, -1), func(part string) bool {
		return value.AllDigits(part) || !hasDigit(part)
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

// PassedOn returns the same environment with no credential withheld, for agents that do real work.
func (e *Environment) PassedOn() *Environment {
	whole := *e
	whole.placeholders = nil
	return &whole
}

// Redactor returns what hides the value of each credential, whether it was withheld or passed on.
func (e *Environment) Redactor() *Redactor {
	if e == nil {
		return nil
	}
	return e.redactor()
}
