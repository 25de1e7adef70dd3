package value

import (
	"encoding/json"
	"strings"
)

// Printed returns the data that a text holds, or nil if it holds none. Tools often return their results as
// text: JSON, a printed Python dict or object, or lines of "name: value", alone or within a sentence.
//
// Whole JSON is read exactly. Of anything else, Printed keeps the named values and the nesting of the
// brackets around them, and skips the rest.
func Printed(text string) any {
	if !strings.ContainsAny(text, ":=[") {
		return nil
	}
	if trimmed := strings.TrimSpace(text); trimmed[0] == '{' || trimmed[0] == '[' {
		if v, err := ParseJSON([]byte(trimmed)); err == nil {
			return v
		}
	}
	reader := printedReader{rest: text}
	return only(reader.group(0, false))
}

// A printedReader reads printed data from the start of the text that is left.
type printedReader struct{ rest string }

// only returns the item of a list of one, and any other value as it is.
func only(v any) any {
	if list, isList := v.([]any); isList && len(list) == 1 {
		return list[0]
	}
	return v
}

// group reads up to the bracket that closes the current one. It returns an object if it met named values,
// and otherwise a list. A value with no name counts if it is quoted, or stands in square brackets.
func (r *printedReader) group(depth int, square bool) any {
	var (
		fields     = map[string]any{}
		items      []any
		last, name string
	)
	add := func(v any) {
		_, taken := fields[name]
		switch {
		case v == nil:
		case name == "":
			items = append(items, v)
		case taken: // A name that comes again starts the next record.
			items = append(items, fields)
			fields = map[string]any{name: v}
		default:
			fields[name] = v
		}
		last, name = "", ""
	}
	for r.rest != "" {
		c := r.rest[0]
		token, quoted := r.scalar(depth > 0 || name != "")
		if token != "" {
			isName := strings.HasPrefix(r.rest, ":") || strings.HasPrefix(r.rest, "=")
			switch {
			case isName:
				last = token
			case !quoted && strings.HasPrefix(r.rest, "("): // The name of a class, as in Decimal('49.00').
			case name != "" || quoted || square:
				add(printedScalar(token, quoted))
			}
			continue
		}
		r.rest = r.rest[1:]
		if depth > 0 && strings.IndexByte("}])", c) >= 0 {
			break
		}
		switch c {
		case ':', '=':
			name, last = last, ""
		case ',', '\n':
			name = ""
		case '{', '[', '(':
			if depth < MaxDepth && c == '(' {
				add(only(r.group(depth+1, false)))
			} else if depth < MaxDepth {
				add(r.group(depth+1, c == '['))
			}
		}
	}
	if len(fields) > 0 && len(items) == 0 {
		return fields
	}
	if len(fields) > 0 {
		items = append(items, fields)
	}
	if len(items) == 0 {
		return nil
	}
	return items
}

// scalar takes a word, a number or, if quotes count here, a quoted text. It returns "" if none comes next.
func (r *printedReader) scalar(quotesCount bool) (token string, quoted bool) {
	if quote := r.rest[0]; quotesCount && (quote == '"' || quote == '\'') {
		if end := strings.IndexByte(r.rest[1:], quote); end > 0 {
			token, r.rest = r.rest[1:1+end], r.rest[2+end:]
			return token, true
		}
		if len(r.rest) > 1 && r.rest[1] == quote {
			r.rest = r.rest[2:]
			return " ", true
		}
	}
	end := 0
	for end < len(r.rest) && inPrintedWord(r.rest, end) {
		end++
	}
	token, r.rest = r.rest[:end], r.rest[end:]
	return token, false
}

// inPrintedWord reports whether the byte at i belongs to a word. An apostrophe within a word does, and so
// does a comma between digits.
func inPrintedWord(text string, i int) bool {
	switch text[i] {
	case '\'':
		return i > 0
	case ',':
		return i > 0 && i+1 < len(text) && AllDigits(text[i-1:i]) && AllDigits(text[i+1:i+2])
	case ' ', '\t', '\r', '\n', '"', '{', '}', '[', ']', '(', ')', ':', '=', ';', '*':
		return false
	}
	return true
}

func printedScalar(token string, quoted bool) any {
	if quoted {
		return token
	}
	token = strings.TrimRight(token, ".")
	switch strings.ToLower(token) {
	case "true":
		return true
	case "false":
		return false
	case "none", "null", "":
		return nil
	}
	if spellsJSONNumber(token) {
		return json.Number(token)
	}
	return token
}
