package openapi

import (
	"path"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"example.com/baton/internal/value"
)

// discriminator reads OpenAPI 3's object, or Swagger 2's bare name. Its mapping comes out whole: every
// tag, implied ones too, with its branch's schema as the Value.
func discriminator(v any, choices openapi3.SchemaRefs) *openapi3.Discriminator {
	var branches []openapi3.MappingRef
	for _, choice := range choices {
		branch := openapi3.MappingRef{Ref: choice.Ref, Value: choice.Value}
		if s := choice.Value; choice.Ref == "" && len(s.AllOf) == 1 {
			// A ref is often wrapped, to give it a description.
			branch.Ref = s.AllOf[0].Ref
		}
		if branch.Ref != "" {
			branches = append(branches, branch)
		}
	}
	d := &openapi3.Discriminator{PropertyName: text(v) + text(value.AsObject(v)["propertyName"])}
	written, mapped := value.AsObject(value.AsObject(v)["mapping"]), map[string]bool{}
	for tag, target := range written {
		if branch := mappedBranch(text(target), branches); branch.Value != nil {
			d.Mapping = with(d.Mapping, tag, branch)
			mapped[branch.Ref] = true
		}
	}
	for _, branch := range branches {
		if name := componentName(branch.Ref); !mapped[branch.Ref] && written[name] == nil {
			d.Mapping = with(d.Mapping, name, branch)
		}
	}
	return d
}

// mappedBranch returns the branch that a ref points at, or else the one that has its name.
func mappedBranch(target string, branches []openapi3.MappingRef) (found openapi3.MappingRef) {
	for _, branch := range slices.Backward(branches) {
		if branch.Ref == target {
			return branch
		}
		if path.Base(branch.Ref) == path.Base(target) || componentName(branch.Ref) == target {
			found = branch
		}
	}
	return found
}

// rebaseMapping returns the edits that make the refs in a schema's mapping relative to the first file.
func (s *source) rebaseMapping(file string, node map[string]any) (edits []func()) {
	mapping := value.AsObject(value.AsObject(node["discriminator"])["mapping"])
	for tag, target := range mapping {
		if strings.ContainsAny(text(target), "#/") { // Anything else may be a component's name.
			ref := s.rebase(file, text(target))
			edits = append(edits, func() { mapping[tag] = ref })
		}
	}
	return edits
}

// componentName returns the last step of a ref: for a whole file, its name less the ending.
func componentName(ref string) string {
	if strings.Contains(ref, "#") {
		return path.Base(ref)
	}
	return strings.TrimSuffix(path.Base(ref), path.Ext(ref))
}
