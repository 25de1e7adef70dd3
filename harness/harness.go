// Package harness runs a Baton project from Go: as a Ginkgo suite, or as a function.
//
// A whole suite is one test, and adding a scenario needs no Go:
//
//	func TestScenarios(t *testing.T) { harness.Suite(t) }
//
// Each flag of `baton test` is a flag of the test binary under the prefix "baton.", as in
// `go test ./scenarios -baton.repeat=5`. For assertions of your own, pass [Each] to [Suite], or
// call [Run], and use this package's Gomega matchers on the results.
//
// Importing this package defines the flag -update, through goldie. A test package that defines its
// own must read flag.Lookup("update") instead, or leave the suite to a package of its own.
package harness

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"

	"example.com/baton/harness/internal/report"
	"example.com/baton/harness/internal/run/agent"
	"example.com/baton/harness/internal/run/engine"
	"example.com/baton/harness/result"
)

// Report is the outcome of a run: the JSON report, as a Go value. Its Cases hold a [Result] for each case.
// [result.Report] documents every field.
type Report = result.Report

// Result is the outcome of one case. [result.Result] documents every field, and most tests need only these:
//
//	ID       string        // as in "refund/double-charge/chain"
//	Status   result.Status // whether it passed
//	Verdict  string        // what the receiver did about a removed id
//	Findings []result.Finding
//	Events   []trace.Event // all that the agents were given and did, in order
//	Handoffs []result.Handoff
type Result = result.Result

// Func is an agent that runs in this process. Its reply is any value that encodes as JSON, and a string or a
// []byte is read as a process's output is. An error, a panic or a timeout counts as a crash.
type Func func(ctx context.Context, in Input) (reply any, err error)

// Input is what a [Func] is given.
type Input struct {
	// Value is the input as a JSON value, with json.Number for numbers. It is the function's own copy.
	Value any
	// Body is the input as JSON, or the text itself for a string.
	Body []byte
	// Getenv gives the variables that a process would get, with each API's URL and token.
	Getenv func(string) string
	// Client reaches the mocks until the delivery ends.
	Client *http.Client
}

// An Option changes what [Suite] or [Run] does.
type Option func(*settings) error

type settings struct {
	engine.Options
	reports report.Files
	checks  []func(*Result)
}

// Config names the project's file. The default is the nearest baton.yaml in or above the working folder.
func Config(path string) Option { return Flags("--config", path) }

// Focus selects the cases whose ids match a regular expression.
func Focus(pattern string) Option { return Flags("--focus", pattern) }

// Flags takes the flags and paths of `baton test`, as in Flags("--repeat", "5", "refund").
func Flags(args ...string) Option {
	return func(s *settings) error {
		flags := flag.NewFlagSet("harness", flag.ContinueOnError)
		flags.SetOutput(io.Discard)
		s.define(flags, "")
		err := flags.Parse(args)
		s.Paths = append(s.Paths, flags.Args()...)
		return err
	}
}

// Agent runs f in place of the named agent's command. Cases run side by side, so f must be safe
// for concurrent use.
func Agent(name string, f Func) Option {
	return func(s *settings) error {
		if f == nil {
			return fmt.Errorf("the function for the agent %q is nil", name)
		}
		s.Funcs[name] = func(ctx context.Context, in agent.Input) (any, error) { return f(ctx, Input(in)) }
		return nil
	}
}

// Each adds assertions of your own. check gets each case's result: under [Suite], inside that case's
// spec, once Baton's own rules have passed.
func Each(check func(*Result)) Option {
	return func(s *settings) error {
		s.checks = append(s.checks, check)
		return nil
	}
}

func (s *settings) define(flags *flag.FlagSet, prefix string) {
	s.SelectionFlags(flags, prefix)
	s.RunFlags(flags, prefix)
	s.reports.Flags(flags, prefix)
}

func load(options []Option) (*settings, *engine.Suite, error) {
	s := &settings{Options: engine.Options{Funcs: map[string]agent.Func{}}}
	for _, option := range options {
		if err := option(s); err != nil {
			return nil, nil, err
		}
	}
	if err := errors.Join(s.reports.Prepare(), defeatTestCache()); err != nil {
		return nil, nil, err
	}
	suite, err := engine.Load(s.Options)
	return s, suite, err
}

// Run runs the selected cases side by side. A failed case is in the report, and is no error: the
// error is for a project that does not load, a selection of nothing, or a run that ctx cut short.
func Run(ctx context.Context, options ...Option) (*Report, error) {
	s, suite, err := load(options)
	if err != nil {
		return nil, err
	}
	defer suite.Close()
	outcome := suite.RunAll(ctx, nil)
	suite.Failures.NoteReport(outcome)
	if err := s.reports.Save(outcome); err != nil {
		return outcome, err
	}
	for _, res := range outcome.Cases {
		s.check(res)
	}
	return outcome, ctx.Err()
}

func (s *settings) check(res *Result) {
	for _, check := range s.checks {
		check(res)
	}
}
