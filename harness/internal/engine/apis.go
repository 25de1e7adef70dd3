package engine

import (
	"errors"
	"slices"
	"strings"

	"example.com/baton/harness/internal/project"
	"example.com/baton/internal/value"
	"example.com/baton/mocks"
	"example.com/baton/openapi"
)

func (s *Suite) loadAPIs() error {
	names := project.Names(s.Project.APIs)
	loaded, err := inParallel(names, func(name string) (*mocks.API, error) { return LoadAPI(s.Project, s.Project.APIs[name]) })
	s.APIs = map[string]*mocks.API{}
	for i, api := range loaded {
		s.APIs[names[i]] = api
	}
	return err
}

// LoadAPI reads one of a project's descriptions, with the project's corrections.
func LoadAPI(p *project.Project, spec *project.API) (*mocks.API, error) {
	config := mocks.Config{Name: spec.Name, IDs: spec.IDs, Collections: map[string]mocks.Collection{}}
	for _, read := range spec.Reads {
		config.Reads = append(config.Reads, read.Text)
	}
	for path, hint := range spec.Collections {
		config.Collections[path] = mocks.Collection(hint)
	}
	description, err := openapi.Load(p.Abs(spec.Spec.Text))
	if err != nil {
		return nil, p.Blame(spec.Spec, err)
	}
	api, err := mocks.FromDescription(description, config)
	if err != nil {
		return nil, err
	}
	var errs []error
	for _, read := range spec.Reads {
		if api.Description().Operation(read.Text) == nil {
			errs = append(errs, read.Unknown("operation", operationNames(api, "")))
		}
	}
	return api, errors.Join(errs...)
}

func operationNames(api *mocks.API, prefix string) (names []string) {
	for _, op := range api.Description().Operations() {
		names = append(names, prefix+op.ID)
	}
	return names
}

// operations lists every operation as api.operationId.
func (s *Suite) operations() (names []string) {
	for _, name := range project.Names(s.APIs) {
		names = append(names, operationNames(s.APIs[name], name+".")...)
	}
	return names
}

func (s *Suite) isOperation(name string) bool {
	apiName, id, _ := strings.Cut(name, ".")
	api := s.APIs[apiName]
	return api != nil && api.Description().Operation(id) != nil
}

// checkOperations checks operations that a contract, or one of its scenarios, names.
func (s *Suite) checkOperations(c *project.Contract, names []value.Name) error {
	var errs []error
	for _, name := range names {
		if !s.isOperation(name.Text) && !s.isTool(c, name.Text) {
			errs = append(errs, name.Unknown("operation", s.operations()))
		}
	}
	return errors.Join(errs...)
}

func (s *Suite) checkScopes(a *project.Agent) error {
	var declared []string
	for _, name := range project.Names(s.APIs) {
		if len(a.Scopes) > 0 {
			declared = append(declared, s.APIs[name].Description().Scopes()...)
		}
	}
	var errs []error
	for _, scope := range a.Scopes {
		if !slices.Contains(declared, scope.Text) && !s.isOperation(scope.Text) {
			errs = append(errs, scope.Unknown("scope", slices.Concat(declared, s.operations())))
		}
	}
	return errors.Join(errs...)
}

// constant reports whether any description has text as an enum, a const or a default.
func (s *Suite) constant(text string) bool {
	for _, api := range s.APIs {
		if api.Description().Constant(text) {
			return true
		}
	}
	return false
}

func (s *Suite) idField(api, collection string) string {
	if s.APIs[api] == nil {
		return ""
	}
	return s.APIs[api].IDField(collection)
}

// Warnings returns the flaws in the descriptions that have come to light so far, and the filters that
// agents sent and the mocks could not apply.
func (s *Suite) Warnings() (warnings []string) {
	for _, name := range project.Names(s.APIs) {
		for _, warning := range s.APIs[name].Warnings() {
			warnings = append(warnings, name+": "+warning)
		}
	}
	return append(warnings, s.lateWarnings()...)
}
