package mocks

import "strings"

// A step is a literal segment of a path, with the parameters that follow it.
type step struct {
	word   string
	params []string
	path   string // up to and including word
	key    string // path without its parameters' names, so that {id} and {customer_id} agree
}

// idParam returns the parameter that names a record. Any before it, as in /repos/{owner}/{repo}, qualify it.
func (s step) idParam() string { return s.params[len(s.params)-1] }

// stepsOf splits a path into at least one step. A custom method, as in {id}:void, is a step of its
// own, and an ending such as .json is dropped.
func stepsOf(path string) []step {
	var steps []step
	var written, key string
	root := step{path: "/", key: "/"}
	for segment := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' || r == ':' }) {
		_, rest, isParam := strings.Cut(segment, "{")
		if !isParam {
			word := strings.TrimSuffix(segment, ".json")
			written += "/" + word
			key += "/" + word
			steps = append(steps, step{word: word, path: written, key: key})
			continue
		}
		if steps == nil {
			steps = []step{root}
		}
		name, _, _ := strings.Cut(rest, "}")
		last := &steps[len(steps)-1]
		last.params = append(last.params, name)
		written += "/{" + name + "}"
		key += "/{}"
	}
	if steps == nil {
		return []step{root}
	}
	return steps
}

func lastStep(path string) step {
	steps := stepsOf(path)
	return steps[len(steps)-1]
}
