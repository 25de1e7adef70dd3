package agent

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/baton/internal/value"
)

// maxEarlier bounds the objects that are kept from before the reply.
const maxEarlier = 10_000

// read finds the reply in an agent's output: the JSON value that it ends with, bare or in a
// Markdown fence, or else all of it as text. Its time is linear in the output.
func read(output []byte) (out outcome) {
	valid := bytes.ToValidUTF8(output, []byte("\uFFFD"))
	text := bytes.TrimSpace(bytes.TrimPrefix(valid, []byte("\uFEFF")))
	if len(text) == 0 {
		return out
	}
	out.Shown = string(text)
	if v, err := value.ParseJSON(text); err == nil {
		out.value = v
		if bytes.Contains(text, []byte(`\u`)) { // The user reads é, and not its escape.
			out.Shown = value.Text(v)
		}
	} else if v, before, ok := lastValue(text); ok {
		out.value, out.Earlier = v, objects(before)
	} else if bytes.IndexByte(text, 0) >= 0 || 5*bytes.Count(text, []byte("\uFFFD")) > len(output) {
		out.Crash = fmt.Sprintf("wrote %d bytes of binary output, not text or JSON", len(output))
	} else {
		out.value = string(text)
	}
	return out
}

// lastValue returns the object or list that text ends with, and the text before it.
func lastValue(text []byte) (v any, before []byte, ok bool) {
	if bytes.HasSuffix(text, []byte("```")) || bytes.HasSuffix(text, []byte("~~~")) {
		text = bytes.TrimSpace(bytes.TrimRight(text, "`~"))
	}
	start := opening(text)
	if start < 0 {
		return nil, nil, false
	}
	before = text[:start]
	lead := bytes.TrimSpace(before[bytes.LastIndexByte(before, '\n')+1:])
	if len(lead) > 0 && !bytes.HasPrefix(lead, []byte("```")) {
		// In the middle of a line, "[1]" and "{}" are prose, and a key's value is part of broken JSON.
		if text[start] == '[' || len(text)-start == 2 || bytes.HasSuffix(lead, []byte(`":`)) {
			return nil, nil, false
		}
	}
	v, err := value.ParseJSON(text[start:])
	return v, before, err == nil
}

// opening returns the index of the bracket that matches the one that text ends with, or -1.
func opening(text []byte) int {
	depth, quoted := 0, false
	for i, c := range slices.Backward(text) {
		switch {
		case c == '"':
			backslashes := i - len(bytes.TrimRight(text[:i], `\`))
			if backslashes%2 == 0 { // Otherwise the quote is escaped.
				quoted = !quoted
			}
		case quoted:
		case c == '}' || c == ']':
			depth++
		case c == '{' || c == '[':
			depth--
			if depth == 0 {
				return i
			}
		}
		if depth <= 0 {
			break
		}
	}
	return -1
}

// objects returns the JSON objects that start a line of text, or follow another such object.
func objects(text []byte) (found []any) {
	for len(text) > 0 && len(found) < maxEarlier {
		text = bytes.TrimSpace(text)
		if bytes.HasPrefix(text, []byte("{")) {
			var raw json.RawMessage
			err := json.NewDecoder(bytes.NewReader(text)).Decode(&raw)
			if err == nil {
				if v, err := value.ParseJSON(raw); err == nil && !value.Blank(v) {
					found = append(found, v)
				}
				text = text[len(raw):]
				continue
			}
			syntax, ok := errors.AsType[*json.SyntaxError](err)
			if !ok {
				break // it runs to the end of the text
			}
			// Going on from the mistake, and not from the next line, is what keeps this linear.
			if line := bytes.LastIndexByte(text[:max(syntax.Offset-1, 0)], '\n'); line > 0 {
				text = text[line:]
				continue
			}
		}
		_, text, _ = bytes.Cut(text, []byte("\n"))
	}
	return found
}

// pick narrows a reply to the first of paths that matches. Text there is read as output is, since
// a model's answer often holds JSON.
func (out outcome) pick(paths []value.Path) outcome {
	if len(paths) == 0 || out.Crash != "" {
		return out
	}
	whole := out.value
	if out.response != nil {
		whole = out.response
	}
	var tried []string
	for _, path := range paths {
		part, found := path.First(whole)
		if !found || part == nil {
			tried = append(tried, path.String())
			continue
		}
		out.value, out.Picked = part, true
		if text, ok := part.(string); ok {
			inner := read([]byte(text))
			out.value, out.Earlier, out.Crash = inner.value, inner.Earlier, inner.Crash
		}
		return out
	}
	out.Crash = "returned nothing at " + strings.Join(tried, " or ")
	return out
}
