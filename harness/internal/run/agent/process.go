package agent

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"example.com/baton/harness/internal/config/project"
)

// process runs a command for each delivery.
type process struct {
	spec  *project.Agent
	setup Setup

	program   string
	replyFile string // in a folder of its own; empty until the first delivery
	env       environment

	// An interpreter's environment is fixed, so a conversation by lines has interpreters of its own.
	warmer, lineWarmer *warmer
}

func (p *process) prepare(ctx context.Context) error {
	if err := p.open(); err != nil {
		return err
	}
	p.warmer.prepare(ctx)
	return nil
}

// open does what all deliveries share: it finds the program, and settles its environment.
func (p *process) open() (err error) {
	if p.warmer != nil {
		return nil
	}
	p.env = newEnvironment(p.spec, p.setup).withNodeCache()
	if p.program, err = findProgram(p.spec.Run[0], p.setup.Dir, p.env); err != nil {
		return err
	}
	if p.replyFile == "" {
		dir, err := os.MkdirTemp("", "baton-")
		if err != nil {
			return err
		}
		p.replyFile = filepath.Join(dir, "reply")
	}
	p.env = p.env.with("BATON_REPLY", p.replyFile)
	p.warmer = newWarmer(p, p.env)
	p.lineWarmer = newWarmer(p, p.lineEnv())
	return nil
}

// lineEnv returns the environment for a conversation by lines. Without it, Python holds back what it prints to a
// pipe, and the answers could not be told apart.
func (p *process) lineEnv() environment { return p.env.with("PYTHONUNBUFFERED", "1") }

func (p *process) send(ctx context.Context, d delivery) (outcome, error) {
	fill := filler{input: d.input, env: p.env, session: d.session}
	stdout, stderr := newCapture(), newTail(p.setup)
	child, err := p.warmer.start(launch{
		program: p.program, args: fill.words(p.spec.Run[1:]), dir: p.setup.Dir, env: p.env,
		stdin: encode(fill.body(p.spec.Body)), stdout: stdout, stderr: stderr,
	})
	if err != nil {
		return outcome{}, err
	}
	select {
	case <-child.exited:
	case <-stdout.full:
	case <-ctx.Done():
	}
	child.stop()

	out, written := p.takeReplyFile()
	if stdout.overflowed {
		out = crash(tooMuch)
	} else {
		if !written {
			out = read(stdout.data)
		}
		out.Crash = cmp.Or(child.failure, out.Crash)
	}
	out.Log = stderr.String()
	if !stdout.first.IsZero() {
		out.FirstOutput = stdout.first.Sub(d.began)
	}
	return out.pick(p.spec.Reply), nil
}

// takeReplyFile reads and removes the reply file, so that it cannot answer the next delivery.
func (p *process) takeReplyFile() (out outcome, written bool) {
	info, err := os.Lstat(p.replyFile)
	if errors.Is(err, fs.ErrNotExist) {
		return out, false
	}
	defer os.RemoveAll(p.replyFile)
	switch {
	case err == nil && !info.Mode().IsRegular():
		return crash("made BATON_REPLY something other than a file"), true
	case err == nil && info.Size() > maxOutput:
		return crash("%s to BATON_REPLY", tooMuch), true
	}
	data, err := os.ReadFile(p.replyFile)
	if err != nil {
		return crash("left a BATON_REPLY that cannot be read: %v", err), true
	}
	return read(data), true
}

func (p *process) close() {
	if p.warmer != nil {
		p.warmer.close()
		p.lineWarmer.close()
		p.warmer, p.lineWarmer = nil, nil
	}
	if p.replyFile != "" {
		os.RemoveAll(filepath.Dir(p.replyFile))
		p.replyFile = ""
	}
}
