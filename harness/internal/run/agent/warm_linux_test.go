package agent_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/run/agent"
	"example.com/baton/harness/trace"
)

// findPython returns the interpreter itself, since a version manager's shim is slow.
var findPython = sync.OnceValues(func() ([]byte, error) {
	const program = "import sys; assert sys.version_info >= (3, 9); print(sys.executable, end='')"
	return exec.Command("python3", "-c", program).Output()
})

// A pythonApp is a program in a folder of its own. What stands under site-packages counts as installed.
type pythonApp struct {
	t     *testing.T
	dir   string
	spec  project.Agent
	setup agent.Setup
	conn  agent.Conn
}

func newPythonApp(t *testing.T, spec project.Agent, files map[string]string) *pythonApp {
	python, err := findPython()
	if err != nil {
		t.Skip("needs Python 3.9 or later")
	}
	t.Parallel()
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		NewWithT(t).Expect(os.MkdirAll(filepath.Dir(path), 0o700)).To(Succeed())
		NewWithT(t).Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
	}
	if spec.Run == nil {
		spec.Run = project.Command{"app.py"}
	}
	spec.Name = "app"
	spec.Run = append(project.Command{string(python)}, spec.Run...)
	env := []string{"PYTHONPATH=" + dir + "/site-packages:" + dir + "/editable", "PYTHONHASHSEED"}
	setup := agent.Setup{Dir: dir, Env: env}
	conn := agent.Open(&spec, setup)
	t.Cleanup(conn.Close)
	return &pythonApp{t: t, dir: dir, spec: spec, setup: setup, conn: conn}
}

// An answer is all that a verdict can depend on.
type answer struct {
	Value      any
	Crash, Log string
}

func (a *pythonApp) deliver(c *agent.Case, input any) answer {
	reply, end, err := a.conn.Deliver(agent.InCase(a.t.Context(), c), input)
	NewWithT(a.t).Expect(err).NotTo(HaveOccurred())
	return answer{reply, end.Crash, end.Log}
}

func (a *pythonApp) deliverWarm(id string, input any) answer {
	c := &agent.Case{ID: id}
	got := a.deliver(c, input)
	NewWithT(a.t).Expect(c.Starts()).To(ConsistOf(HavePrefix("app started warm")))
	return got
}

func TestAWarmStartAnswersAsAColdOne(t *testing.T) {
	const surroundings = "import os, sys\nprint(__name__, __file__, __package__, sys.argv, sys.path[0], os.getcwd())"
	for _, row := range []struct {
		name, app, library, want string
		run                      project.Command
	}{
		{name: "input", app: "import sys\nprint(sys.stdin.read().upper())", want: "ORD_1"},
		{name: "a file", app: surroundings, run: project.Command{"-u", "app.py", "{{input}}", ""}, want: "'ord_1', ''"},
		{name: "a module", app: surroundings, run: project.Command{"-m", "app", "é"}, want: "'é'"},
		{name: "a package", app: surroundings, run: project.Command{"-m", "desk"}, want: "__main__.py desk"},
		{name: "an exit status", app: "raise SystemExit(3)", want: "status 3"},
		{name: "an exit with a text", app: "raise SystemExit('no')", want: "status 1 no"},
		{name: "an exception", app: "def f():\n  raise KeyError('x')\nf()", want: "KeyError"},
		{name: "a signal", app: "import os\nos.kill(os.getpid(), 15)", want: "terminated"},
		{name: "atexit", library: "import atexit\natexit.register(print, 'bye')", app: "import lib", want: "bye"},
		{
			name: "atexit beside a temporary name", app: "import lib", want: "bye",
			library: "import atexit, tempfile\natexit.register(print, 'bye')\ntempfile.gettempdir()",
		},
		{
			name: "the modules that are loaded", want: "json.decoder",
			app: "import json, sys\nprint(sorted(set(sys.modules) - set(sys.builtin_module_names)))",
		},
		{name: "a submodule that was never imported", app: "import xml, importlib\nprint(dir(xml), dir(importlib))"},
		{
			name: "a module that shadows a standard one", want: "desk/ast.py",
			app: "import sys\nsys.path.insert(0, 'desk')\nimport ast\nprint(ast.__file__)",
		},
		{name: "annotations", app: "import sys\nn: int = 1\nprint(sys.modules[__name__].__annotations__)", want: "int"},
		{name: "a late thread", app: "import threading\nthreading.Timer(0.05, print, ['late']).start()", want: "late"},
		{
			name: "a file that is never closed", want: "kept",
			app: "import os\nf = open(os.environ['BATON_REPLY'], 'w')\nf.write('kept')",
		},
		{name: "a finalizer", app: "class A:\n  def __del__(self): print('gone')\na = A()", want: "gone"},
		{
			name: "what a library prints", app: "import lib\nprint('own')", want: "banner\nown",
			library: "import sys\nprint('banner')\nprint('warning', file=sys.stderr)",
		},
		{
			name: "a variable that is set before an import", library: "import os\nMODE = os.getenv('MODE')",
			app: "import os\nos.environ['MODE'] = 'strict'\nimport lib\nprint(lib.MODE)", want: "strict",
		},
		{
			name: "a variable that another module sets", library: "import os\nMODE = os.getenv('MODE')",
			app: "from desk import settings\nimport lib\nprint(lib.MODE)", want: "strict",
		},
		{
			name: "a library's signal handler", app: "import lib, signal\nsignal.raise_signal(15)", want: "caught",
			library: "import signal\nsignal.signal(15, lambda *_: print('caught'))",
		},
		{
			name: "root certificates", library: "import ssl, sys\nsys.modules['httpx'] = ssl", want: "x509",
			app: "import lib, ssl\nroots = ssl.get_default_verify_paths().cafile\n" +
				"print(ssl.create_default_context(cafile=roots).cert_store_stats())",
		},
		{
			name: "a pool of processes", want: "[1]",
			app: "import multiprocessing as m\nif __name__ == '__main__':\n" +
				"  with m.get_context('spawn').Pool(1) as p: print(p.map(abs, [-1]))",
		},
	} {
		t.Run(row.name, func(t *testing.T) {
			app := newPythonApp(t, project.Agent{Run: row.run}, map[string]string{
				"app.py": row.app, "site-packages/lib.py": row.library, "desk/__main__.py": row.app,
				"desk/__init__.py": "", "desk/ast.py": "",
				"desk/settings.py": "import os\nos.environ['MODE'] = 'strict'",
			})
			g := NewWithT(t)
			cold := app.deliver(nil, "ord_1")
			g.Expect(fmt.Sprint(cold)).To(ContainSubstring(row.want))
			g.Expect(app.deliverWarm("first", "ord_1")).To(Equal(cold))
			g.Expect(app.deliverWarm("second", "ord_1")).To(Equal(cold))
		})
	}
}

func TestNoCaseRemembersAnother(t *testing.T) {
	for name, store := range map[string]string{
		"the program":         "seen = []",
		"a module":            "from own import seen",
		"an editable install": "from linked import seen",
		"a library's globals": "from lib import seen",
		"a library's class":   "import lib\nseen = lib.Session.seen",
	} {
		t.Run(name, func(t *testing.T) {
			app := newPythonApp(t, project.Agent{}, map[string]string{
				"app.py":               store + "\nseen.append(input())\nprint(*seen)",
				"own.py":               "seen = []",
				"editable/linked.py":   "seen = []",
				"site-packages/lib.py": "seen = []\nclass Session:\n  seen = []",
			})
			app.deliverWarm("whole", "ord_1")
			NewWithT(t).Expect(app.deliverWarm("without", "nothing").Value).To(Equal("nothing"))
		})
	}
}

func TestOnlyLibrariesAreImportedOnce(t *testing.T) {
	const own = "import lib, os\nPID = os.getpid()"
	app := newPythonApp(t, project.Agent{}, map[string]string{
		"app.py": "import own, linked, lib, os\n" +
			"print([m.PID == os.getpid() for m in (own, linked, lib)])",
		"own.py":               own,
		"editable/linked.py":   own,
		"site-packages/lib.py": "import os\nPID = os.getpid()",
	})
	NewWithT(t).Expect(app.deliverWarm("a", "").Value).To(Equal("[True, True, False]"))
}

func TestEachRunOfACaseHasItsOwnHashSeedAndEachCaseItsOwnRandomNumbers(t *testing.T) {
	app := newPythonApp(t, project.Agent{}, map[string]string{
		"app.py": "import lib, random\n" +
			"print(hash('a'), random.random(), lib.own.random(), lib.fixed.random())",
		"site-packages/lib.py": "import random\nown = random.Random()\nfixed = random.Random(1)",
	})
	distinct := [4]map[string]bool{{}, {}, {}, {}}
	for _, id := range []string{"a", "a", "a", "a", "b"} {
		for i, field := range strings.Fields(app.deliver(&agent.Case{ID: id}, "").Value.(string)) {
			distinct[i][field] = true
		}
	}
	NewWithT(t).Expect(distinct).To(HaveExactElements(HaveLen(4), HaveLen(5), HaveLen(5), HaveLen(1)))
}

func TestADoubtMakesTheStartCold(t *testing.T) {
	for reason, library := range map[string]string{
		"started a thread":       "import threading as t\nt.Thread(target=t.Event().wait, daemon=True).start()",
		"a file or a socket":     "import socket\npair = socket.socketpair()",
		"uses the network":       "import socket\nsocket.socket(socket.AF_UNIX).connect_ex('none')",
		"shared memory":          "import mmap\nshared = mmap.mmap(-1, 8)",
		"writes":                 "open('state', 'w').close()",
		"removes state":          "import os, contextlib\nwith contextlib.suppress(OSError): os.remove('state')",
		"starts a program":       "import os\nos.system('true')",
		"makes a UUID":           "import uuid\nSESSION = str(uuid.uuid4())",
		"random numbers":         "import random\nrandom.seed(1)",
		"reads standard input":   "import sys\nsys.stdin.read()",
		"is no installed librar": "import own",
		"work to do at exit":     "import atexit, os\nOWNER = os.getpid()\natexit.register(int)",
		"can tell a fork":        "import atexit, os\natexit.register(int)\nos.register_at_fork(after_in_child=int)",
		"process that imported":  "import multiprocessing.util as u\nu.Finalize(None, int, exitpriority=0)",
		"sets a timer":           "import signal\nsignal.alarm(99)",
	} {
		t.Run(reason, func(t *testing.T) {
			app := newPythonApp(t, project.Agent{}, map[string]string{
				"app.py": "import lib\nprint('done')", "own.py": "", "site-packages/lib.py": library,
			})
			g := NewWithT(t)
			c := &agent.Case{ID: "a"}
			g.Expect(app.deliver(c, "")).To(Equal(answer{Value: "done"}))
			g.Expect(c.Starts()).To(ConsistOf(And(HavePrefix("app started cold, because"), ContainSubstring(reason))))
		})
	}
}

func TestAFileThatALibraryReadIsNeverStale(t *testing.T) {
	app := newPythonApp(t, project.Agent{}, map[string]string{
		"app.py":               "import lib\nprint(lib.STATE)\nopen('state', 'w').write('changed')",
		"state":                "new",
		"site-packages/lib.py": "with open('state') as f: STATE = f.read()",
	})
	app.deliverWarm("a", "")
	NewWithT(t).Expect(app.deliver(&agent.Case{ID: "b"}, "").Value).To(Equal("changed"))
}

func TestTheKeyTurnsWarmStartsOff(t *testing.T) {
	app := newPythonApp(t, project.Agent{ColdStart: true}, map[string]string{"app.py": ""})
	c := &agent.Case{ID: "a"}
	app.deliver(c, "")
	NewWithT(t).Expect(c.Starts()).To(ConsistOf(`app started cold, because "cold_start" is set`))
}

func TestATimeoutEndsTheForkAndAllThatItStarted(t *testing.T) {
	app := newPythonApp(t, project.Agent{Timeout: 2 * time.Second}, map[string]string{"app.py": `import os, time
if input() == 'hang':
  if os.fork() == 0:
    os.setsid()
    with open('escaped', 'w') as f: f.write(str(os.getpid()))
  time.sleep(60)
print('done')`})
	g := NewWithT(t)
	g.Expect(app.deliverWarm("a", "hang").Crash).To(Equal("timed out after 2s"))
	pid, err := os.ReadFile(filepath.Join(app.dir, "escaped"))
	g.Expect(err).NotTo(HaveOccurred())
	g.Eventually(func() []byte {
		command, _ := os.ReadFile("/proc/" + string(pid) + "/cmdline") // A dead process has none.
		return command
	}).Should(BeEmpty())
	g.Expect(app.deliverWarm("b", "go").Value).To(Equal("done"))
}

func TestAConversationStartsWarm(t *testing.T) {
	app := newPythonApp(t, project.Agent{}, map[string]string{
		"app.py": "import sys\nsaid = []\nfor line in sys.stdin:\n  said.append(line.strip())\n  print(*said)",
	})
	for _, id := range []string{"a", "b"} {
		var first any
		talk := &agent.Conversation{Turns: []any{id, "more"}, Next: func(_ int, answer any, _ trace.Reply) bool {
			first = answer
			return true
		}}
		g := NewWithT(t)
		g.Expect(app.deliverWarm(id, talk).Value).To(Equal(id + " more"))
		g.Expect(first).To(Equal(id))
	}
}
