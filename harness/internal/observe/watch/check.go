package watch

import (
	"errors"
	"fmt"
	"slices"

	"example.com/baton/internal/value"
)

// Check reports a run that cannot be judged, because an agent of the contract was never recognised. A
// receiver that is missing while every request is accounted for is no such case: the sender kept the work.
func (w *Watcher) Check(crashed bool) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	stray := w.latest[w.App.Name]
	if crashed && stray == nil { // The crash is the finding.
		return nil
	}
	if len(w.exchanges) == 0 {
		return w.App.Pos.Errorf("no model request from the app %q reached Baton", w.App.Name).
			WithFix("have it take its endpoint from a variable such as OPENAI_BASE_URL; a URL in its code beats these")
	}
	missing := w.Contract.From.Text
	if w.latest[missing] != nil && stray != nil && !w.MayKeep {
		missing = w.Contract.To.Text
	}
	if w.latest[missing] != nil || w.MayKeep && w.last != nil {
		return nil
	}
	const problem = "%s matches none of the app's %d model requests%s"
	return w.App.Member(missing).Pos.Errorf(problem, missing, len(w.exchanges), describeStray(stray)).
		WithFix(`give a "prompt" or a "has_tool" that its requests hold`)
}

func describeStray(x *exchange) string {
	if x == nil {
		return ""
	}
	return fmt.Sprintf("; one that matches no agent has the prompt %s and the tools %s",
		value.Short(PromptOf(x.request)), value.Short(Offered(x.request)))
}

// CheckTools reports names that were taken for local tools, and that no model was offered.
func (w *Watcher) CheckTools(names []value.Name) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	var errs []error
	tools := toolsOf(w.exchanges)
	for _, name := range names {
		if !includes(tools, name.Text) {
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
	tools := toolsOf(w.exchanges[:slices.Index(w.exchanges, w.handoff)])
	for _, name := range names {
		if !includes(tools, name.Text) {
			const problem = "this fact can never apply, since no agent is offered %s before the handoff to %s"
			errs = append(errs, name.Pos.Errorf(problem, name, w.Contract.To).
				WithFix("name the sender's tool that gives the fact, or input"))
		}
	}
	return errors.Join(errs...)
}
