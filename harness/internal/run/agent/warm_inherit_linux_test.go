package agent_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/run/agent"
)

func TestAnInterpreterIsInheritedOnlyIfANewOneWouldBeTheSame(t *testing.T) {
	const imports, report = "from desk import part\nimport lib, own\n", "print(lib.PID, lib.SAYS, own.SAYS)\n"
	const library = "import os\nPID, SAYS = os.getpid(), os.getenv('MODE', 'old')\n"
	for _, row := range []struct {
		name, file, text, variable, want string
		isKept                           bool
	}{
		{name: "nothing", want: "old old", isKept: true},
		{name: "the program", file: "app.py", text: imports + "own.SAYS = 1\n" + report, want: "old 1", isKept: true},
		{name: "a module", file: "own.py", text: "SAYS = 'newer'", want: "old newer", isKept: true},
		{name: "a library", file: "site-packages/lib.py", text: library + "SAYS = 'new'", want: "new old"},
		{name: "a module that shadows a library", file: "lib.py", text: "PID, SAYS = 0, 'new'", want: "new old"},
		{name: "an installed library", file: "site-packages/extra.py", want: "old old"},
		{name: "a new .env", file: ".env", want: "old old"},
		{name: "a variable", variable: "new", want: "new old"},
		{name: "an import", file: "app.py", text: "import json\n" + imports + report, want: "old old"},
		{name: "a new submodule", file: "desk/part.py", text: "import os\nos.environ['MODE'] = 'new'", want: "new old"},
		{
			name: "code before an import", file: "app.py", want: "new old",
			text: "__import__('os').environ['MODE'] = 'new'\n" + imports + report,
		},
	} {
		t.Run(row.name, func(t *testing.T) {
			g := NewWithT(t)
			app := newPythonApp(t, project.Agent{}, map[string]string{
				"app.py": imports + report, "own.py": "SAYS = 'old'", "site-packages/lib.py": library,
				"desk/__init__.py": "def __getattr__(name):\n  from importlib import import_module as load\n" +
					"  try: return load('desk.' + name)\n  except ImportError: return None",
			})
			// The interpreter then reads the library's bytecode, and never opens its source.
			g.Expect(exec.Command(app.spec.Run[0], "-m", "compileall", app.dir+"/site-packages").Run()).To(Succeed())
			first, _, _ := strings.Cut(app.deliverWarm("a", "").Value.(string), " ")
			if row.file != "" {
				g.Expect(os.WriteFile(filepath.Join(app.dir, row.file), []byte(row.text), 0o600)).To(Succeed())
			}
			if row.variable != "" {
				app.spec.Env = map[string]string{"MODE": row.variable}
			}
			heir := agent.Open(&app.spec, app.setup)
			t.Cleanup(heir.Close)
			agent.Inherit(heir, app.conn)
			app.conn = heir
			second, says, _ := strings.Cut(app.deliverWarm("a", "").Value.(string), " ")
			g.Expect(says).To(Equal(row.want))
			g.Expect(second == first).To(Equal(row.isKept))
		})
	}
}
