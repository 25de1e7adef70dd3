package main

import (
	"compress/gzip"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/shirou/gopsutil/v4/process"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"baton": main, "bot": bot, "chatapp": chatapp, "deskapp": deskApp})
}

var scriptCommands = map[string]func(*testscript.TestScript, bool, []string){
	"exits": exits, "base": base, "released": released, "replace": replace, "port": port,
	"await": await, "request": request, "ended": ended, "model": model, "rests": rests,
}

func TestScripts(t *testing.T) {
	cache, err := exec.CommandContext(t.Context(), "go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Cmds:                scriptCommands,
		Setup: func(env *testscript.Env) error {
			env.Setenv("GORACE", "atexit_sleep_ms=0") // Else each program lingers for a second under -race.
			ci, err := filepath.Abs("../../../ci")
			env.Setenv("TEMPLATES", ci)
			env.Setenv("GOCACHE", strings.TrimSpace(string(cache)))
			return err
		},
	})
}

// exits runs a program and wants one exit code, where "! exec" would take any failure.
func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM [ARG...]")
	}
	code := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Fatalf("%v", err)
		}
		code = exit.ExitCode()
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, wanted %s", code, args[0])
	}
}

// base copies in a small project that passes, with the description of `baton init`.
func base(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(os.CopyFS(ts.MkAbs("."), os.DirFS("testdata/base")))
	ts.Check(os.CopyFS(ts.MkAbs("."), os.DirFS("../../internal/author/starter/common/openapi")))
}

// released COMMIT copies in a project, a JSON report and a task store that this release wrote.
func released(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.CopyFS(ts.MkAbs("."), os.DirFS("testdata/released/"+args[0])))
	unzipped, err := gzip.NewReader(strings.NewReader(ts.ReadFile("tasks.db.gz")))
	ts.Check(err)
	store, err := io.ReadAll(unzipped)
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs("tasks.db"), store, 0o600))
}

// replace FILE OLD NEW edits a file. Both texts may hold Go's escapes.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	unescape := func(text string) string {
		text, err := strconv.Unquote(`"` + strings.ReplaceAll(text, `"`, `\"`) + `"`)
		ts.Check(err)
		return text
	}
	text, old := ts.ReadFile(args[0]), unescape(args[1])
	if !strings.Contains(text, old) {
		ts.Fatalf("%s does not hold %q", args[0], old)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, old, unescape(args[2]))), 0o666))
}

// port VARIABLE finds a free port on loopback.
func port(ts *testscript.TestScript, _ bool, args []string) {
	// The system and Baton give out none of these ports. A trial listener could live on in a starting process.
	eventually(ts, "a free port", func() bool {
		ts.Setenv(args[0], strconv.Itoa(10_000+(100*os.Getpid()+int(portsGiven.Add(1)))%2000))
		conn, err := net.Dial("tcp", "127.0.0.1:"+ts.Getenv(args[0]))
		if err == nil {
			conn.Close()
		}
		return err != nil
	})
}

var portsGiven atomic.Int32

func eventually(ts *testscript.TestScript, what string, holds func() bool) {
	for began := time.Now(); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Since(began) > time.Minute {
			ts.Fatalf("gave up waiting for %s", what)
		}
	}
}

// await waits for a file to exist, or a port to be open.
func await(ts *testscript.TestScript, _ bool, args []string) {
	eventually(ts, args[0], func() bool {
		if _, err := strconv.Atoi(args[0]); err != nil {
			_, err := os.Stat(ts.MkAbs(args[0]))
			return err == nil
		}
		conn, err := net.Dial("tcp", "127.0.0.1:"+args[0])
		return err == nil && conn.Close() == nil
	})
}

// request METHOD PORT/PATH TOKEN_FILE BODY WANTED repeats a request until its status and body hold a text.
func request(ts *testscript.TestScript, _ bool, args []string) {
	eventually(ts, args[4], func() bool {
		r, err := http.NewRequest(args[0], "http://127.0.0.1:"+args[1], strings.NewReader(args[3]))
		ts.Check(err)
		r.Header.Set("Authorization", "Bearer "+strings.TrimSpace(ts.ReadFile(args[2])))
		r.Header.Set("Content-Type", "application/json")
		response, err := http.DefaultClient.Do(r)
		ts.Check(err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		ts.Check(err)
		return strings.Contains(response.Status+string(body), args[4])
	})
}

// ended PID_FILE waits until that process is no more.
func ended(ts *testscript.TestScript, _ bool, args []string) {
	pid, err := strconv.Atoi(ts.ReadFile(args[0]))
	ts.Check(err)
	eventually(ts, "the end of "+args[0], func() bool {
		status, err := (&process.Process{Pid: int32(pid)}).Status()
		return err != nil || status[0] == process.Zombie
	})
}
