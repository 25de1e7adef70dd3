package value_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/baton/internal/value"
)

func TestYAMLIsReadWholeOrRefusedAtItsLine(t *testing.T) {
	for _, row := range []struct{ why, text, want string }{
		{"a comma in a text", "a: {complaint: Hello, I was charged twice}", "f.yaml:1:16: the comma cuts"},
		{"before another key", "a: {b: 1,\n  say: Hi, at 10:30, c: 2}", "f.yaml:2:8: the comma cuts"},
		{"in a number", "{amount_cents: 4,900}", "f.yaml:1:16: the comma cuts"},
		{"in a list of numbers", "[4,900, 1,200]", "f.yaml:1:9: the comma cuts"},
		{"before zeros", "[1,000]", "f.yaml:1:2: the comma cuts"},
		{"a quoted comma", `{a: "Hello, you", b: null}`, `{"a":"Hello, you","b":null}`},
		{"a key with a colon and no value", "{a: é, b: , c: y, d: }", `{"a":"é","b":null,"c":"y","d":null}`},
		{"a list without spaces", "[100,200,300]", "[100,200,300]"},
		{"a comma outside brackets", "a: Hello, you", `{"a":"Hello, you"}`},
		{"version 1.2", "# note\r\n%YAML 1.2\r\n---\r\na: no", `{"a":"no"}`},
		{"a mistake after a directive", "%YAML 1.2\n---\na: 1\na: 2", "f.yaml:4:1: the key"},
		{"an unknown version", "%YAML 2.0\n---\na: 1", "f.yaml:1:1: the %YAML directive"},
		{"two documents", "a: 1\nb: 2\n---\nc: 3", "f.yaml:3: a second YAML document"},
		{"a mistake in the second", "a: 1\n---\nb: 1\n c: 2", "f.yaml:4:"},
		{"an empty last document", "---\na: 1\n---\n# nothing\n", `{"a":1}`},
		{"only comments", "# nothing\n", "f.yaml:1: the file is empty"},
	} {
		t.Run(row.why, func(t *testing.T) {
			node, err := value.Parse("f.yaml", []byte(row.text))
			got := fmt.Sprint(err)
			if err == nil {
				got = value.Text(node.Value)
			}
			if !strings.HasPrefix(got, row.want) {
				t.Errorf("got %s, want %s", got, row.want)
			}
		})
	}
}
