package shape

import "slices"

// JSONSchema describes a request's value to a model: plain JSON Schema with no references, cut off a
// few levels down. It guides, and may allow more than s does.
func (s *Shape) JSONSchema() map[string]any { return s.jsonSchema(0) }

func (s *Shape) jsonSchema(depth int) map[string]any {
	schema := map[string]any{}
	if s == nil {
		return schema
	}
	for key, text := range map[string]string{"type": s.Type, "format": s.Format, "description": s.Description} {
		if text != "" {
			schema[key] = text
		}
	}
	if len(s.Enum) > 0 {
		schema["enum"] = s.Enum
	}
	if s.Type == "array" {
		schema["items"] = map[string]any{}
	}
	if depth >= 4 {
		return schema
	}
	c := s.below()
	var branches, required []any
	for _, branch := range c.branches {
		branches = append(branches, branch.jsonSchema(depth+1))
	}
	if branches != nil {
		return map[string]any{"anyOf": branches}
	}
	if c.items != nil {
		schema["items"] = c.items.jsonSchema(depth + 1)
	}
	properties := map[string]any{}
	for _, name := range c.names {
		if field := c.fields[name]; !field.ReadOnly {
			properties[name] = field.jsonSchema(depth + 1)
			if slices.Contains(s.Required, name) {
				required = append(required, name)
			}
		}
	}
	if len(properties) > 0 {
		schema["properties"], schema["required"] = properties, required
	}
	return schema
}
