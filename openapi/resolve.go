package openapi

import (
	"slices"

	"github.com/getkin/kin-openapi/openapi3"

	"example.com/baton/internal/value"
)

// resolve builds what [Operation.Spec] returns.
func (o *Operation) resolve() *openapi3.Operation {
	r := o.description.resolver
	r.mu.Lock()
	defer r.mu.Unlock()

	node, parameters := o.node, o.writtenParameters()
	if r.isSwagger() {
		node, parameters = r.upgradeOperation(node, parameters)
	}
	spec := &openapi3.Operation{
		Summary:     text(node["summary"]),
		Description: text(node["description"]),
		Security:    new(o.security()),
		Parameters:  r.parameters(o, parameters),
		Responses:   openapi3.NewResponsesWithCapacity(0),
	}
	for _, requirement := range *spec.Security {
		for name := range requirement {
			if o.description.Security[name] == nil {
				r.warn("the security scheme %q is not declared, so it asks for no credential", name)
			}
		}
	}
	if body := r.follow(node["requestBody"]); body != nil {
		spec.RequestBody = &openapi3.RequestBodyRef{Value: &openapi3.RequestBody{
			Required: flag(body["required"]),
			Content:  r.content(body["content"]),
		}}
	}
	for status, response := range r.follow(node["responses"]) {
		if !isExtension(status) {
			spec.Responses.Set(status, r.response(r.follow(response)))
		}
	}
	return spec
}

// writtenParameters returns the path's parameters and the operation's, which override them.
func (o *Operation) writtenParameters() []map[string]any {
	var all []map[string]any
	for _, item := range slices.Concat(value.AsList(o.item["parameters"]), value.AsList(o.node["parameters"])) {
		if p := o.description.source.follow(item); p != nil {
			all = slices.DeleteFunc(all, func(earlier map[string]any) bool {
				return text(earlier["name"]) == text(p["name"]) && text(earlier["in"]) == text(p["in"])
			})
			all = append(all, p)
		}
	}
	return all
}

// parameters resolves the written parameters, and makes those in the path agree with the path.
func (r *resolver) parameters(o *Operation, written []map[string]any) openapi3.Parameters {
	var all openapi3.Parameters
	_, inPath := splitTemplate(routedPath(o.Path))
	for _, node := range written {
		p := r.parameter(node)
		switch {
		case p.In == openapi3.ParameterInPath && !slices.Contains(inPath, p.Name):
			r.warn("%s %s has no {%s}, so that path parameter is ignored", o.Method, o.Path, p.Name)
		case p.Name == "" || !slices.Contains([]string{"path", "query", "header", "cookie"}, p.In):
			r.warn("%s %s has a parameter %q in %q, which is ignored", o.Method, o.Path, p.Name, p.In)
		default:
			all = append(all, &openapi3.ParameterRef{Value: p})
		}
	}
	for _, name := range inPath {
		if all.GetByInAndName(openapi3.ParameterInPath, name) == nil {
			undeclared := openapi3.NewPathParameter(name).WithSchema(openapi3.NewStringSchema())
			all = append(all, &openapi3.ParameterRef{Value: undeclared})
		}
	}
	return all
}

func (r *resolver) parameter(node map[string]any) *openapi3.Parameter {
	p := &openapi3.Parameter{
		Name:            text(node["name"]),
		In:              text(node["in"]),
		Description:     text(node["description"]),
		Required:        flag(node["required"]) || node["in"] == openapi3.ParameterInPath,
		AllowEmptyValue: flag(node["allowEmptyValue"]),
		Style:           text(node["style"]),
		Explode:         optionalFlag(node["explode"]),
		Schema:          r.schema(node["schema"]),
		Content:         r.content(node["content"]),
	}
	for _, media := range sorted(p.Content) {
		p.Schema = media.Schema
	}
	return p
}

func (r *resolver) response(node map[string]any) *openapi3.ResponseRef {
	response := &openapi3.Response{Content: r.content(node["content"])}
	for name := range r.follow(node["headers"]) {
		response.Headers = with(response.Headers, name, &openapi3.HeaderRef{Value: new(openapi3.Header)})
	}
	return &openapi3.ResponseRef{Value: response}
}

func (r *resolver) content(v any) openapi3.Content {
	var content openapi3.Content
	for name, item := range r.follow(v) {
		node := r.follow(item)
		media := &openapi3.MediaType{Schema: r.schema(node["schema"])}
		for field, item := range value.AsObject(node["encoding"]) {
			encoding := value.AsObject(item)
			media.Encoding = with(media.Encoding, field, &openapi3.Encoding{
				ContentType: text(encoding["contentType"]),
				Style:       text(encoding["style"]),
				Explode:     optionalFlag(encoding["explode"]),
			})
		}
		content = with(content, name, media)
	}
	return content
}

func optionalFlag(v any) *bool {
	if v == nil {
		return nil
	}
	return new(flag(v))
}
