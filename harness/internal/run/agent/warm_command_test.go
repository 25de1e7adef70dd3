package agent

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestWhichCommandsCanStartWarm(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"python3.12": "binary", "uv": "binary", "poetry": "binary", "node": "binary", "python": "#!/bin/sh",
		"app.py": "print()", "inline.py": "# /// script",
	} {
		NewWithT(t).Expect(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600)).To(Succeed())
	}
	for command, want := range map[string]string{
		"python3.12 app.py a":                     " | app.py | a",
		"python3.12 -u -W ignore -m desk -v":      "-u -W ignore | -m desk | -v",
		"uv run app.py":                           "run python | app.py | ",
		"uv run --frozen --with=x python -m desk": "run --frozen --with=x python | -m desk | ",
		"uv run --project p -m desk a":            "run --project p python | -m desk | a",
		"uv run inline.py":                        "uv may run inline.py in an environment of its own",
		"uv run --env-file .env app.py":           errLauncher.Error(),
		"uv run desk":                             errLauncher.Error(),
		"python3.12 -c pass":                      errLauncher.Error(),
		"python3.12 -i app.py":                    errLauncher.Error(),
		"poetry run python app.py":                errLauncher.Error(),
		"python app.py":                           "python is a script, which may have work to do on each start",
		"node app.js":                             errNotPython.Error(),
	} {
		t.Run(command, func(t *testing.T) {
			words := strings.Fields(command)
			c, err := parsePython(filepath.Join(dir, words[0]), words[1:], dir)
			join := func(words []string) string { return strings.Join(words, " ") }
			got := join(c.interpreter) + " | " + join(c.program) + " | " + join(words[1+c.argsFrom:])
			if err != nil {
				got = err.Error()
			}
			NewWithT(t).Expect(got).To(Equal(want))
		})
	}
}
