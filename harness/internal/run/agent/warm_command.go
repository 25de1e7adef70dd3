package agent

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/baton/internal/value"
)

// A pythonCommand is the arguments of a command that runs a Python program, in three parts.
type pythonCommand struct {
	interpreter []string // the interpreter's options, after those of its launcher
	program     []string // a file, or -m and a module
	argsFrom    int      // the index of the first argument that goes to the program
}

var (
	errNotPython = errors.New("the command does not run Python")
	errLauncher  = errors.New("the command is not python FILE, python -m MODULE or uv run with one of them")
)

var pythonName = value.Pattern(`^python[0-9.]*(\.exe)?$`)

// The options that are known to mean the same for a fork. Any other makes the start cold.
var (
	pythonSwitches = []string{"-u", "-B", "-E", "-I", "-O", "-OO", "-P", "-s"}
	pythonSettings = []string{"-W"}
	uvSwitches     = []string{
		"-q", "--quiet", "--frozen", "--locked", "--offline", "--no-sync", "--no-dev", "--no-project", "--active",
		"--all-extras",
	}
	uvSettings = []string{"--project", "--directory", "--package", "--python", "-p", "--extra", "--group", "--with"}
)

func isPython(word string) bool {
	name := filepath.Base(word)
	return strings.HasPrefix(name, "python") && pythonName().MatchString(name)
}

// parsePython splits the command that runs program with args in dir. The error says why it cannot start warm.
func parsePython(program string, args []string, dir string) (c pythonCommand, err error) {
	isAboutPython := func(word string) bool { return isPython(word) || strings.HasSuffix(word, ".py") }
	isUV := filepath.Base(program) == "uv" && len(args) > 0 && args[0] == "run"
	switch {
	case !isUV && !isAboutPython(program) && !slices.ContainsFunc(args, isAboutPython):
		return c, errNotPython
	case !isUV && !isPython(program):
		return c, errLauncher
	case isWrapper(program):
		return c, errors.New(filepath.Base(program) + " is a script, which may have work to do on each start")
	}

	rest, namesPython := args, true
	if isUV {
		rest = skipOptions(args[1:], uvSwitches, uvSettings)
		namesPython = len(rest) > 0 && isPython(rest[0])
	}
	if isUV && namesPython {
		rest = rest[1:]
	}
	if namesPython {
		rest = skipOptions(rest, pythonSwitches, pythonSettings)
	}
	c.interpreter = slices.Clone(args[:len(args)-len(rest)])
	if !namesPython {
		c.interpreter = append(c.interpreter, "python")
	}

	switch {
	case len(rest) > 1 && rest[0] == "-m":
		c.program = rest[:2]
	case len(rest) > 0 && strings.HasSuffix(rest[0], ".py") && !strings.HasPrefix(rest[0], "-"):
		c.program = rest[:1]
	default:
		return c, errLauncher
	}
	if !namesPython && rest[0] != "-m" && mayHaveOwnEnvironment(dir, rest[0]) {
		return c, errors.New("uv may run " + rest[0] + " in an environment of its own")
	}
	c.argsFrom = len(args) - len(rest) + len(c.program)
	return c, nil
}

// skipOptions returns what follows the leading options. A setting has a value, in the next word or after "=".
func skipOptions(args, switches, settings []string) []string {
	for len(args) > 0 {
		name, _, hasValue := strings.Cut(args[0], "=")
		switch {
		case slices.Contains(switches, args[0]), hasValue && slices.Contains(settings, name):
			args = args[1:]
		case slices.Contains(settings, name) && len(args) > 1:
			args = args[2:]
		default:
			return args
		}
	}
	return args
}

// isWrapper reports whether a program is a script. The shims of pyenv and asdf, which only choose a version, are not.
func isWrapper(program string) bool {
	file, err := os.Open(program)
	if err != nil {
		return true
	}
	defer file.Close()
	start := make([]byte, 2)
	_, err = io.ReadFull(file, start)
	return err != nil || string(start) == "#!" && filepath.Base(filepath.Dir(program)) != "shims"
}

// mayHaveOwnEnvironment reports whether a script declares its dependencies inline, or cannot be read to find out.
func mayHaveOwnEnvironment(dir, script string) bool {
	if !filepath.IsAbs(script) {
		script = filepath.Join(dir, script)
	}
	source, err := os.ReadFile(script)
	return err != nil || bytes.Contains(source, []byte("# /// script"))
}
