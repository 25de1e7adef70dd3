package openapi

import (
	"maps"
	"net/url"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"example.com/baton/internal/value"
)

// maxHops bounds a chain of refs, so that refs that only point at each other come to an end.
const maxHops = 64

func (s *source) addAnchors(file string, node map[string]any) {
	for _, keyword := range [...]string{"$anchor", "$dynamicAnchor"} {
		if name, ok := node[keyword].(string); ok {
			s.anchors[file+"#"+name] = node
		}
	}
	if id, ok := node["$id"].(string); ok {
		s.anchors[s.rebase(file, strings.TrimSuffix(id, "#"))] = node
	}
}

// rebase turns a ref written in file into one relative to the first file.
func (s *source) rebase(file, ref string) string {
	target, fragment, hasFragment := strings.Cut(ref, "#")
	if isRemote(ref) || file == "" && target == "" {
		return ref
	}
	target = unescape(target)
	if target == "" {
		target = file
	} else if !path.IsAbs(target) {
		target = path.Join(path.Dir(file), target)
	}
	if s.path(target) == s.path(filepath.Base(s.name)) {
		return "#" + fragment
	}
	if hasFragment {
		return target + "#" + fragment
	}
	return target
}

func isRemote(ref string) bool {
	before, _, _ := strings.Cut(ref, "#")
	first, _, _ := strings.Cut(before, "/")
	return strings.Contains(first, ":") || strings.HasPrefix(before, "//") || strings.HasPrefix(before, `\\`)
}

// lookup returns what a rebased ref points at.
func (s *source) lookup(ref string) (any, bool) {
	if node, ok := s.anchors[ref]; ok {
		return node, true
	}
	file, pointer, _ := strings.Cut(ref, "#")
	node := s.files[file]
	if identified, ok := s.anchors[file]; ok && file != "" {
		node = identified
	}
	for token := range strings.SplitSeq(strings.TrimPrefix(pointer, "/"), "/") {
		if token != "" {
			node = child(node, strings.ReplaceAll(strings.ReplaceAll(unescape(token), "~1", "/"), "~0", "~"))
		}
	}
	return node, node != nil
}

func child(node any, key string) any {
	if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(value.AsList(node)) {
		return value.AsList(node)[i]
	}
	return value.AsObject(node)[key]
}

// follow returns the object that v is or refers to, or nil.
func (s *source) follow(v any) map[string]any {
	for range maxHops {
		ref, ok := value.AsObject(v)["$ref"].(string)
		if !ok {
			return value.AsObject(v)
		}
		v, _ = s.lookup(ref)
	}
	return nil
}

// pathItem is follow for a path, where the fields beside a ref count too.
func (s *source) pathItem(v any) map[string]any {
	item := map[string]any{}
	maps.Copy(item, s.follow(v))
	maps.Copy(item, value.AsObject(v))
	return item
}

func unescape(escaped string) string {
	if plain, err := url.PathUnescape(escaped); err == nil {
		return plain
	}
	return escaped
}
