package value

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"sync"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// MaxDepth is how deeply a value may nest.
const MaxDepth = 500

var (
	errTooDeep  = fmt.Errorf("nested more than %d levels deep", MaxDepth)
	errTrailing = errors.New("more text follows the JSON value")
)

// LenientJSON makes a reader or a writer take what [ParseJSON] takes, which is JSON as other programs write it.
var LenientJSON = jsonv2.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

type jsonReader struct {
	input   bytes.Buffer
	decoder jsontext.Decoder
}

var jsonReaders = sync.Pool{New: func() any { return new(jsonReader) }}

// ParseJSON reads exactly one JSON value. As in most languages' readers, the last of two equal
// keys wins, and invalid UTF-8 becomes U+FFFD.
func ParseJSON(data []byte) (any, error) {
	r := jsonReaders.Get().(*jsonReader)
	defer jsonReaders.Put(r)
	r.input = *bytes.NewBuffer(data)
	r.decoder.Reset(&r.input, LenientJSON)
	v, err := nextValue(&r.decoder)
	if err == nil {
		err = atEnd(&r.decoder)
	}
	if err != nil {
		return nil, jsonCause(err)
	}
	return v, nil
}

func nextValue(d *jsontext.Decoder) (any, error) {
	token, err := d.ReadToken()
	switch {
	case err != nil:
		return nil, err
	case d.StackDepth() > MaxDepth:
		return nil, errTooDeep
	case token.Kind() == '{':
		return nextObject(d)
	case token.Kind() == '[':
		return nextList(d)
	}
	return scalarOf(token), nil
}

func nextObject(d *jsontext.Decoder) (any, error) {
	object := map[string]any{}
	for {
		token, err := d.ReadToken()
		if err != nil || token.Kind() == '}' {
			return object, err
		}
		key := token.String()
		if object[key], err = nextValue(d); err != nil {
			return nil, err
		}
	}
}

func nextList(d *jsontext.Decoder) (any, error) {
	list := []any{}
	for d.PeekKind() != ']' {
		item, err := nextValue(d)
		if err != nil {
			return nil, err
		}
		list = append(list, item)
	}
	_, err := d.ReadToken()
	return list, err
}

func scalarOf(token jsontext.Token) any {
	switch token.Kind() {
	case '"':
		return token.String()
	case '0':
		return json.Number(token.String())
	case 't', 'f':
		return token.Bool()
	}
	return nil
}

func atEnd(d *jsontext.Decoder) error {
	if len(bytes.TrimLeft(d.UnreadBuffer(), " \t\r\n")) > 0 {
		return errTrailing
	}
	return nil
}

// jsonCause strips the library's name and offsets from an error.
func jsonCause(err error) error {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		err = syntax.Err
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the JSON ends too early")
	}
	return err
}

// JSON returns v as compact JSON with sorted keys. Besides values it takes any Go type that
// marshals, and panics on one that cannot; use [From] for a type that a user chose.
func JSON(v any) []byte { return AppendJSON(make([]byte, 0, 128), v) }

// AppendJSON appends [JSON] of v to out.
func AppendJSON(out []byte, v any) []byte {
	switch v := v.(type) {
	case nil:
		return append(out, "null"...)
	case bool:
		return strconv.AppendBool(out, v)
	case json.Number:
		return append(out, v...)
	case string:
		out, _ = jsontext.AppendQuote(out, v) // It only fails for invalid UTF-8, which it replaces.
		return out
	case []any:
		out = append(out, '[')
		for _, item := range v {
			out = append(AppendJSON(out, item), ',')
		}
		return append(bytes.TrimSuffix(out, []byte(",")), ']')
	case map[string]any:
		out = append(out, '{')
		var few [16]string
		for _, key := range sortedKeys(v, few[:0]) {
			out, _ = jsontext.AppendQuote(out, key)
			out = append(AppendJSON(append(out, ':'), v[key]), ',')
		}
		return append(bytes.TrimSuffix(out, []byte(",")), '}')
	}
	data, err := jsonv2.Marshal(v, goOptions())
	if err != nil {
		panic(err)
	}
	return append(out, data...)
}

func sortedKeys(object map[string]any, keys []string) []string {
	for key := range object {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	return keys
}

// Pretty is [JSON] for people and for line-based diffs: one value a line, and a final newline.
func Pretty(v any) []byte {
	data := JSON(v)
	out, err := jsontext.AppendFormat(nil, data, jsontext.WithIndent("  "), jsontext.AllowDuplicateNames(true))
	if err != nil {
		panic(err)
	}
	return append(out, '\n')
}

// From returns any Go value as a value, by way of the JSON that encoding/json gives it: what its
// owner's program would print. Version 2 of that package reads omitempty and nil slices otherwise.
func From(v any) (any, error) {
	data, err := json.Marshal(v)
	if err != nil {
		return nil, err
	}
	return ParseJSON(data)
}

// Unmarshal reads JSON that Baton wrote into a Go type. Its any fields get values, with exact numbers.
func Unmarshal(data []byte, into any) error { return jsonv2.Unmarshal(data, into, goOptions()) }

// goOptions makes values inside Go types behave as they do alone.
var goOptions = sync.OnceValue(func() jsonv2.Options {
	return jsonv2.JoinOptions(
		jsonv2.Deterministic(true),
		LenientJSON,
		jsonv2.WithMarshalers(jsonv2.MarshalToFunc(func(e *jsontext.Encoder, n json.Number) error {
			return e.WriteValue(append(e.AvailableBuffer(), n...))
		})),
		jsonv2.WithUnmarshalers(jsonv2.UnmarshalFromFunc(func(d *jsontext.Decoder, v *any) (err error) {
			*v, err = nextValue(d)
			return err
		})),
	)
})

func spellsJSONNumber(text string) bool {
	return text != "" && (text[0] == '-' || isDigit(rune(text[0]))) && jsontext.Value(text).IsValid()
}
