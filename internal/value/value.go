// Package value is the only reader of YAML and JSON, and holds what Baton does with their values:
// paths, diffs, subsets, what an id is, removal and redaction.
//
// A value is nil, a bool, a string, a [json.Number], a []any or a map[string]any. Numbers keep their
// digits, so big ids and decimals survive. Values are shared freely and never changed: edits copy.
package value

import (
	"encoding/json"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Text returns a string as it is, a number in its plain form (4900.0 and 49e2 give 4900), and
// anything else as compact JSON.
func Text(v any) string {
	switch v := v.(type) {
	case string:
		return v
	case json.Number:
		return plain(v)
	}
	return string(JSON(v))
}

// lastWord matches the word at the end of a text, or the number, whose digits may stand in groups.
var lastWord = Pattern(`(?:\d[\d -]*|[^\s",\[\]{}[:^ascii:]]+)$`)

// Short returns v as compact JSON, cut to a length that fits in a message. The cut never splits a word or a number,
// since the first half of a secret would no longer be recognised and hidden.
func Short(v any) string {
	data, end := JSON(v), 200
	if len(data) <= end {
		return string(data)
	}
	for !utf8.RuneStart(data[end]) {
		end--
	}
	return lastWord().ReplaceAllString(string(data[:end]), "") + "…"
}

// TypeOf returns the JSON type of v: null, boolean, string, number, array or object.
func TypeOf(v any) string {
	switch v.(type) {
	case nil:
		return "null"
	case bool:
		return "boolean"
	case string:
		return "string"
	case []any:
		return "array"
	case map[string]any:
		return "object"
	}
	return "number"
}

// Blank reports whether v is null, or an empty text, list or object. White space counts as empty.
func Blank(v any) bool {
	switch v := v.(type) {
	case string:
		return strings.TrimSpace(v) == ""
	case []any:
		return len(v) == 0
	case map[string]any:
		return len(v) == 0
	}
	return v == nil
}

// Rat returns the exact value of a number. It fails for any other type, and past maxExponent.
func Rat(v any) (*big.Rat, bool) {
	n, ok := v.(json.Number)
	if !ok {
		return nil, false
	}
	text := plain(n)
	if strings.ContainsAny(text, "eE") {
		return nil, false
	}
	return new(big.Rat).SetString(text)
}

// maxExponent keeps 1e999999999 from being written out. It is beyond any float64.
const maxExponent = 400

// plain writes a number with no exponent and no needless zero, so that equal numbers are equal texts.
func plain(n json.Number) string {
	text := string(n)
	if AllDigits(text) {
		return text
	}
	// An amount such as 49.50 needs no arithmetic.
	if whole, fraction, _ := strings.Cut(text, "."); text[0] > '0' && AllDigits(whole) && AllDigits(fraction) {
		return withoutLastZeros(text)
	}
	mantissa, power, hasPower := strings.Cut(strings.ToLower(text), "e")
	exponent, err := strconv.Atoi(power)
	if hasPower && (err != nil || exponent > maxExponent || exponent < -maxExponent) {
		return text
	}
	number, ok := new(big.Rat).SetString(text)
	if !ok {
		return text
	}
	_, fraction, _ := strings.Cut(mantissa, ".")
	return withoutLastZeros(number.FloatString(max(0, len(fraction)-exponent)))
}

func withoutLastZeros(number string) string {
	if !strings.Contains(number, ".") {
		return number
	}
	return strings.TrimSuffix(strings.TrimRight(number, "0"), ".")
}
