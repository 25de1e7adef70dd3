package scenario

import (
	"errors"
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/trace"
	"example.com/baton/mocks"
)

// APIs holds a project's descriptions, by name.
type APIs map[string]*mocks.API

func loadAPIs(p *project.Project) (APIs, error) {
	names := project.Names(p.APIs)
	loaded, err := loadEach(names, func(name string) (*mocks.API, error) { return LoadAPI(p, p.APIs[name]) })
	apis := APIs{}
	for i, api := range loaded {
		apis[names[i]] = api
	}
	return apis, err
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
	description, err := p.Description(spec)
	if err != nil {
		return nil, err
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
func (apis APIs) operations() (names []string) {
	for _, name := range project.Names(apis) {
		names = append(names, operationNames(apis[name], name+".")...)
	}
	return names
}

// HasOperation reports whether a description has the operation api.operationId.
func (apis APIs) HasOperation(op string) bool {
	name, id, _ := strings.Cut(op, ".")
	return apis[name] != nil && apis[name].Description().Operation(id) != nil
}

func (apis APIs) isWrite(op string) bool {
	name, id, _ := strings.Cut(op, ".")
	return apis[name] != nil && apis[name].IsWrite(id)
}

// Writes returns the operations that change something.
func (apis APIs) Writes() (writes []trace.Action) {
	for name, api := range apis {
		for _, op := range api.Description().Operations() {
			if api.IsWrite(op.ID) {
				writes = append(writes, trace.Action{Name: name + "." + op.ID, Description: op.Summary(), Writes: true})
			}
		}
	}
	return writes
}

// APIOf returns the first part of api.operationId.
func APIOf(op string) string {
	api, _, _ := strings.Cut(op, ".")
	return api
}

func (apis APIs) checkScopes(a *project.Agent) error {
	if len(a.Scopes) == 0 {
		return nil
	}
	var declared []string
	for _, name := range project.Names(apis) {
		declared = append(declared, apis[name].Description().Scopes()...)
	}
	var errs []error
	for _, scope := range a.Scopes {
		if !slices.Contains(declared, scope.Text) && !apis.HasOperation(scope.Text) {
			errs = append(errs, scope.Unknown("scope", slices.Concat(declared, apis.operations())))
		}
	}
	return errors.Join(errs...)
}

// IsConstant reports whether any description has a text as an enum, a const or a default.
func (apis APIs) IsConstant(text string) bool {
	for _, api := range apis {
		if api.Description().Constant(text) {
			return true
		}
	}
	return false
}

// Fields returns a new map of the descriptions of all parameters and properties, by their names.
func (apis APIs) Fields() map[string][]string {
	fields := map[string][]string{}
	for _, api := range apis {
		for name, descriptions := range api.Description().Fields() {
			fields[name] = append(fields[name], descriptions...)
		}
	}
	return fields
}

// keyOf returns the field that holds the ids of a collection's records.
func (apis APIs) keyOf(api, collection string) string {
	if apis[api] == nil {
		return ""
	}
	return apis[api].IDField(collection)
}

// Warnings returns the flaws in the descriptions that have come to light so far, and the filters that
// agents sent and the mocks could not apply.
func (apis APIs) Warnings() (warnings []string) {
	for _, name := range project.Names(apis) {
		for _, warning := range apis[name].Warnings() {
			warnings = append(warnings, name+": "+warning)
		}
	}
	return warnings
}
