package openapi

import (
	"maps"
	"slices"
)

// Swagger 2 is rewritten as OpenAPI 3 an operation at a time, because kin-openapi's converter takes
// only whole, flawless documents. Schemas need no rewriting.

// swaggerStyles gives OpenAPI 3's names for Swagger 2's collection formats.
var swaggerStyles = map[string]string{"ssv": "spaceDelimited", "pipes": "pipeDelimited", "tsv": tabDelimited}

// upgradeOperation returns an operation and its parameters as OpenAPI 3 would have them.
func (s *source) upgradeOperation(node map[string]any, written []map[string]any) (map[string]any, []map[string]any) {
	op := maps.Clone(node)
	var parameters, form []map[string]any
	for _, p := range written {
		switch p["in"] {
		case "body":
			content := mediaTypes(s.inherited(node, "consumes"), map[string]any{"schema": p["schema"]})
			op["requestBody"] = map[string]any{"required": p["required"], "content": content}
		case "formData":
			form = append(form, p)
		default:
			parameters = append(parameters, upgradeParameter(p))
		}
	}
	if form != nil {
		op["requestBody"] = formBody(form, s.inherited(node, "consumes"))
	}
	responses := map[string]any{}
	for status, response := range s.follow(node["responses"]) {
		responses[status] = upgradeResponse(s.follow(response), s.inherited(node, "produces"))
	}
	op["responses"] = responses
	return op, parameters
}

// inherited returns an operation's list of media types, else the description's, else JSON.
func (s *source) inherited(node map[string]any, key string) []string {
	for _, holder := range []map[string]any{node, s.root()} {
		if names := texts(holder[key]); names != nil {
			return names
		}
	}
	return []string{jsonMedia}
}

func mediaTypes(names []string, media map[string]any) map[string]any {
	content := map[string]any{}
	for _, name := range names {
		content[name] = media
	}
	return content
}

// upgradeParameter moves a parameter's schema keywords under "schema", and turns collectionFormat into a style.
func upgradeParameter(p map[string]any) map[string]any {
	upgraded := maps.Clone(p)
	if p["schema"] == nil {
		upgraded["schema"] = p
	}
	upgraded["explode"] = p["collectionFormat"] == "multi"
	upgraded["style"] = swaggerStyles[text(p["collectionFormat"])]
	return upgraded
}

// formBody turns formData parameters into one request body.
func formBody(fields []map[string]any, consumes []string) map[string]any {
	properties, encoding := map[string]any{}, map[string]any{}
	var required []any
	for _, p := range fields {
		name, upgraded := text(p["name"]), upgradeParameter(p)
		properties[name], encoding[name] = upgraded["schema"], upgraded
		if flag(p["required"]) {
			required = append(required, name)
		}
	}
	if !slices.ContainsFunc(consumes, func(name string) bool { return isForm(baseMediaType(name)) }) {
		consumes = append(consumes, formMedia, multipartMedia)
	}
	schema := map[string]any{"type": "object", "properties": properties, "required": required}
	content := mediaTypes(consumes, map[string]any{"schema": schema, "encoding": encoding})
	return map[string]any{"required": required != nil, "content": content}
}

func upgradeResponse(response map[string]any, produces []string) map[string]any {
	upgraded := map[string]any{"headers": response["headers"]}
	if schema := response["schema"]; schema != nil {
		upgraded["content"] = mediaTypes(produces, map[string]any{"schema": schema})
	}
	return upgraded
}
