package watch

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/baton/harness/internal/observe/transcript"
	"example.com/baton/internal/value"
)

// Check reports a run that cannot be judged.
func (w *Watcher) Check(crashed bool) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if err := w.checkRecognised(crashed); err != nil || crashed {
		return err
	}
	return w.checkCode()
}

// checkCode reports a receiver that acts by code whose calls reached no mock, since nothing shows what it did.
func (w *Watcher) checkCode() error {
	receiver := w.Contract.To.Text
	unseen := w.reader.Tools.UnseenFunctions(madeBy(receiver, w.reader.Turns))
	if len(unseen) == 0 {
		return nil
	}
	const (
		problem = "the case could not be judged: %s acts by writing code, and no mock saw the work of %s\n  fix: %s"
		fix     = `give its tools a mock, as in "apis: {billing: {spec: billing.yaml}}", and have them call ` +
			`BILLING_URL; list a tool that changes nothing under the app's "reads"`
	)
	return fmt.Errorf(problem, receiver, strings.Join(unseen, " or "), fix)
}

// checkRecognised reports an agent of the contract that was never recognised. A receiver that is missing while every
// request is accounted for is no such case: the sender kept the work.
func (w *Watcher) checkRecognised(crashed bool) error {
	stray := w.reader.Latest(w.App.Name)
	if crashed && stray == nil { // The crash is the finding.
		return nil
	}
	if len(w.reader.Turns) == 0 {
		return w.App.Pos.Errorf("no model request from the app %q reached Baton", w.App.Name).
			WithFix("have it take its endpoint from a variable such as OPENAI_BASE_URL; a URL in its code beats these")
	}
	missing := w.Contract.From.Text
	if w.reader.Latest(missing) != nil && w.mayBeReceiver(stray) && !w.MayKeep {
		missing = w.Contract.To.Text
	}
	if w.reader.Latest(missing) != nil || w.MayKeep && w.reader.Speaker() != nil {
		return nil
	}
	const problem = "%s matches none of the app's %d model requests%s"
	return w.App.Member(missing).Pos.Errorf(problem, missing, len(w.reader.Turns), describeStray(stray)).
		WithFix(`give a "prompt" or a "has_tool" that its requests hold`)
}

// mayBeReceiver reports whether a request that matches no agent could be the receiver's, and not a guardrail's.
func (w *Watcher) mayBeReceiver(stray *transcript.Turn) bool {
	if stray == nil || len(stray.Request.Tools) > 0 {
		return stray != nil
	}
	earlier := w.reader.Turns[:slices.Index(w.reader.Turns, stray)]
	return w.App.Member(w.Contract.To.Text).HasTool == "" && len(madeBy(w.Contract.From.Text, earlier)) > 0
}

func describeStray(x *transcript.Turn) string {
	if x == nil {
		return ""
	}
	return fmt.Sprintf("; one that matches no agent has the prompt %s and the tools %s",
		value.Short(transcript.PromptOf(x.Request)), value.Short(transcript.Offered(x.Request)))
}

// CheckTools reports names that were taken for local tools, and that no model was offered.
func (w *Watcher) CheckTools(names []value.Name) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	var errs []error
	tools := toolsOf(w.reader.Turns)
	for _, name := range names {
		if !transcript.Includes(tools, name.Text) {
			errs = append(errs, name.Unknown("tool", tools))
		}
	}
	return errors.Join(errs...)
}

// CheckFactSources reports the local tools that facts are to come from, and that no agent was offered
// before the handoff. Such a fact would never be checked.
func (w *Watcher) CheckFactSources(names []value.Name) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.handoff == nil {
		return nil
	}
	var errs []error
	tools := toolsOf(w.reader.Turns[:slices.Index(w.reader.Turns, w.handoff)])
	for _, name := range names {
		if !transcript.Includes(tools, name.Text) {
			const problem = "this fact can never apply, since no agent is offered %s before the handoff to %s"
			errs = append(errs, name.Pos.Errorf(problem, name, w.Contract.To).
				WithFix("name the sender's tool that gives the fact, or input"))
		}
	}
	return errors.Join(errs...)
}

// toolsOf returns each tool that was offered in any of the turns, once.
func toolsOf(turns []*transcript.Turn) []string {
	names := []string{}
	for _, t := range turns {
		for _, name := range transcript.Offered(t.Request) {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}
