package chat

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"

	"github.com/go-json-experiment/json/jsontext"

	"example.com/baton/internal/value"
)

// object is a JSON object.
type object = map[string]any

func parseObject(data []byte) (object, error) {
	v, err := value.ParseJSON(data)
	if err != nil {
		return nil, err
	}
	o, ok := v.(object)
	if !ok {
		return nil, errors.New("it is not a JSON object")
	}
	return o, nil
}

func count(v any) int {
	number, _ := v.(json.Number)
	n, _ := number.Int64()
	return int(n)
}

// with returns a copy of o that also holds the given fields.
func with(o, fields object) object {
	merged := make(object, len(o)+len(fields))
	maps.Copy(merged, o)
	maps.Copy(merged, fields)
	return merged
}

// without returns a copy of o that lacks the given keys.
func without(o object, keys ...string) object {
	rest := with(o, nil)
	for _, key := range keys {
		delete(rest, key)
	}
	return rest
}

// keyOf returns the first of the keys that is set in o. If none is, it returns the first.
func keyOf(o object, keys ...string) string {
	for _, key := range keys {
		if o[key] != nil {
			return key
		}
	}
	return keys[0]
}

// merge adds the fields of a later event to what the earlier ones gave. Objects are merged, and a blank value
// replaces nothing. A list is added to the earlier one if addLists is set, and otherwise replaces it.
func merge(into, later object, addLists bool) {
	for key, v := range later {
		switch {
		case value.Blank(v) && into[key] != nil:
		case value.AsObject(v) != nil && value.AsObject(into[key]) != nil:
			merged := with(value.AsObject(into[key]), nil)
			merge(merged, value.AsObject(v), addLists)
			into[key] = merged
		case addLists && value.AsList(v) != nil:
			into[key] = append(value.AsList(into[key]), value.AsList(v)...)
		default:
			into[key] = v
		}
	}
}

// growingText is a text that arrives in pieces. It is written as a JSON string.
type growingText struct{ bytes.Buffer }

// MarshalText returns the text so far.
func (t *growingText) MarshalText() ([]byte, error) { return t.Bytes(), nil }

// extend appends more to the text under o[key], in time that does not grow with the text.
func extend(o object, key, more string) {
	growing, ok := o[key].(*growingText)
	if !ok {
		growing = new(growingText)
		growing.WriteString(value.AsString(o[key]))
		o[key] = growing
	}
	growing.WriteString(more)
}

// asJSON returns the JSON that a text which arrived in pieces spells, with its keys in their order.
func asJSON(v any) (jsontext.Value, bool) {
	growing, ok := v.(*growingText)
	if !ok {
		return nil, false
	}
	spelt := jsontext.Value(growing.Bytes())
	return spelt, spelt.IsValid()
}

// EditStrings edits each string of a JSON text, keys included, and keeps the order of the keys. Editing the bytes
// would also hit numbers, and miss what is escaped. The text must be valid JSON.
func EditStrings(data []byte, edit func(string) string) []byte {
	return editTokens(data, func(_ *jsontext.Decoder, token jsontext.Token) jsontext.Token {
		if token.Kind() == '"' {
			return jsontext.String(edit(token.String()))
		}
		return token
	})
}

// replaceAt replaces the strings or numbers at some JSON pointers, and keeps the order of the keys.
func replaceAt(data []byte, replacements map[jsontext.Pointer]jsontext.Token) []byte {
	if len(replacements) == 0 {
		return data
	}
	return editTokens(data, func(in *jsontext.Decoder, token jsontext.Token) jsontext.Token {
		container, length := in.StackIndex(in.StackDepth())
		isKey := container == '{' && length%2 == 1
		if isKey || token.Kind() != '"' && token.Kind() != '0' {
			return token
		}
		if replacement, ok := replacements[in.StackPointer()]; ok {
			return replacement
		}
		return token
	})
}

func editTokens(data []byte, edit func(in *jsontext.Decoder, token jsontext.Token) jsontext.Token) []byte {
	var out bytes.Buffer
	in := jsontext.NewDecoder(bytes.NewBuffer(data), value.LenientJSON)
	encoder := jsontext.NewEncoder(&out, value.LenientJSON)
	for token, err := in.ReadToken(); err == nil; token, err = in.ReadToken() {
		_ = encoder.WriteToken(edit(in, token)) // An encoder takes whatever a decoder gives.
	}
	return bytes.TrimSpace(out.Bytes())
}
