package value_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

func parse(t testing.TB, text string) any {
	t.Helper()
	node, err := value.Parse("f.yaml", []byte(text))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return node.Value
}

func TestYAMLKeepsIdsAsWritten(t *testing.T) {
	for text, want := range map[string]string{
		"id: 00123":                       `{"id":"00123"}`,
		"{id: 1e5, size: 1e5}":            `{"id":"1e5","size":1e5}`,
		"order_ids: [1.10, 7]":            `{"order_ids":["1.10",7]}`,
		"id: no":                          `{"id":"no"}`,
		"id: 9223372036854775808":         `{"id":9223372036854775808}`,
		"{200: 2026-01-02, n: 1_000}":     `{"200":"2026-01-02","n":"1_000"}`,
		"a: !!str 12\r\nb: '1'\r\nc: ~":   `{"a":"12","b":"1","c":null}`,
		"a: &x {b: 1}\nc: {<<: *x, d: 2}": `{"a":{"b":1},"c":{"b":1,"d":2}}`,
	} {
		NewWithT(t).Expect(string(value.JSON(parse(t, text)))).To(Equal(want), text)
	}
}

func TestBadFilesNameLineAndCause(t *testing.T) {
	var bomb strings.Builder
	bomb.WriteString("a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n")
	for i := 1; i < 9; i++ {
		fmt.Fprintf(&bomb, "a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 10))
	}
	for _, row := range [][3]string{
		{"f.yaml", "a: 1\na: 2", `^f.yaml:2:1: the key "a" is repeated`},
		{"f.yaml", "a: &x [*x]", `^f.yaml:1:\d+: .*refers to a value that holds it`},
		{"f.yaml", "a: 1\nb: [a[*].b]", `^f.yaml:2:(?s).*quote a path`},
		{"f.yaml", "a: 1\n---\nb: 2", `^f.yaml:\d.*document`},
		{"f.yaml", "a: 1\nb: caf\xe9", `^f.yaml:2: the text is not UTF-8`},
		{"f.yaml", " \n", `^f.yaml:1: the file is empty`},
		{"f.yaml", bomb.String(), `aliases expand to more than the limit`},
		{"f.yaml", strings.Repeat("[", 600) + strings.Repeat("]", 600), `nested more than`},
		{"f.json", strings.Repeat("[", 600) + strings.Repeat("]", 600), `nested more than`},
		{"f.json", "{\n<<<<<<< HEAD\n\"a\": 1\n=======\n}", `^f.json:2: .*merge conflict`},
		{"f.json", "{\n\"a\": 1,\n\"a\": 2}", `^f.json:3:1: .*duplicate`},
		{"f.json", "{}\n x", `^f.json:2:2: .*more text follows`},
	} {
		_, err := value.Parse(row[0], []byte(row[1]))
		NewWithT(t).Expect(err).To(MatchError(MatchRegexp(row[2])))
	}
}

func TestByteOrderMarksAreRead(t *testing.T) {
	for _, data := range []string{"\xef\xbb\xbf[1]", "\xff\xfe[\x001\x00]\x00"} {
		file := filepath.Join(t.TempDir(), "f.json")
		g := NewWithT(t)
		g.Expect(os.WriteFile(file, []byte(data), 0o600)).To(Succeed())
		g.Expect(value.Read(file, "f.json")).To(HaveField("Value", Equal([]any{json.Number("1")})))
	}
}

func TestDecodeReportsEveryMistake(t *testing.T) {
	var into struct {
		Name    string        `yaml:"name,required"`
		Timeout time.Duration `yaml:"timeout"`
		Tries   int           `yaml:"tries"`
		Paths   []value.Path  `yaml:"paths"`
	}
	node, _ := value.Parse("f.yaml", []byte("timout: 3s\ntries: many\npaths:\n  - a..b\n  -\n"))
	NewWithT(t).Expect(value.Decode(node, &into)).To(MatchError(And(
		ContainSubstring("f.yaml:1:1: unknown key \"timout\"\n  fix: write \"timeout\""),
		ContainSubstring("f.yaml:2:8: wanted a whole number"),
		ContainSubstring(`f.yaml:4:5: the path "a..b" is invalid`),
		ContainSubstring("this entry is empty"),
		ContainSubstring(`the key "name" is missing`),
	)))
}

func TestPathsSelect(t *testing.T) {
	v := parse(t, "{a: {x-y: null}, items: [{id: 1}, {}, {id: 3}]}")
	for text, want := range map[string]string{
		"a.x-y": "a.x-y", "items[*].id": "items[0].id items[2].id", "items[-1].id": "items[2].id",
		"$.items[?@.id > 1].id": "items[2].id", "a.b": "", "$": "$",
	} {
		path, err := value.ParsePath(text)
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		var got []string
		for _, match := range path.Select(v) {
			got = append(got, match.At.String())
		}
		NewWithT(t).Expect(strings.Join(got, " ")).To(Equal(want), text)
	}
}

func TestNumbersCompareExactly(t *testing.T) {
	for _, row := range []struct {
		a, b json.Number
		same bool
	}{
		{"4900", "4900.0", true}, {"4900", "49e2", true}, {"0.10", "1E-1", true}, {"0", "-0.0", true},
		{"9007199254740993", "9007199254740992", false}, {"1e999999999", "1", false}, {"10", "100", false},
	} {
		NewWithT(t).Expect(value.Equal(row.a, row.b)).To(Equal(row.same), "%v", row)
	}
}

func TestTokens(t *testing.T) {
	for _, row := range []struct {
		text, token string
		stands      bool
	}{
		{"see (cus_88).", "cus_88", true}, {"/customers/cus_88?x", "cus_88", true}, {`a\ncus_88`, "cus_88", true},
		{"refund-inv_41", "inv_41", true}, {"_inv_41_", "inv_41", true}, {"客户cus_88的", "cus_88", true},
		{"order #12, late", "12", true}, {"/orders/12/lines", "12", true},
		{"cus_8812", "cus_88", false}, {"ORD-12", "12", false}, {"12.50", "12", false}, {"$12", "12", false},
		{"2026-01-12", "12", false}, {"at 12:30", "12", false}, {"gift_card_7", "card_7", false},
	} {
		NewWithT(t).Expect(value.HasToken(row.text, row.token)).To(Equal(row.stands), "%v", row)
	}
}

func TestNamesSplitIntoWords(t *testing.T) {
	for name, want := range map[string]string{
		"customerIDs": "customer ids", "WidgetID": "widget id", "HTTPServer_id": "http server id",
		"po-number": "po number",
	} {
		NewWithT(t).Expect(strings.Join(naming.Words(name), " ")).To(Equal(want))
	}
}

func TestRemoveTakesEveryCopyAndLeavesAmounts(t *testing.T) {
	v := parse(t, `{order: 42, amount: 42, also: {orderId: "42", ids: [42, 43]}, cache: {42: {a: 1}, GET /o/42: 1},
  note: "Order #42 costs $42 (42).", raw: '{"order_id":42,"n":42}'}`)
	out, values, from := value.Remove(v, []value.Loc{{"order"}})
	g := NewWithT(t)
	g.Expect(value.JSON(out)).To(MatchJSON(
		`{"amount":42,"also":{"ids":[43]},"cache":{"GET /o/":1},"note":"Order costs $42.","raw":"{\"n\":42}"}`))
	g.Expect(values).To(Equal([]string{"42"}))
	g.Expect(from).To(ConsistOf("also.ids[0]", "also.orderId", "cache", "note", "order", "raw"))
}

func TestManyIDsAreRemovedAsFewAre(t *testing.T) {
	ids := []string{"inv_1", "inv_12", "12"}
	many := slices.Clone(ids)
	for i := range 100 {
		many = append(many, fmt.Sprint("cus_", 100+i))
	}
	pieces := rapid.SliceOf(rapid.SampledFrom(append([]string{" ", "(", ")", ".", "#", "x", "-"}, ids...)))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(pieces.Draw(t, "pieces"), "")
		v := map[string]any{text: 1, "note": text}
		want, _ := value.RemoveIDs(v, ids)
		got, _ := value.RemoveIDs(v, many)
		NewWithT(t).Expect(got).To(Equal(want))
	})
}

func anyValue(depth int) *rapid.Generator[any] {
	kinds := []*rapid.Generator[any]{
		rapid.Just[any](nil), rapid.Bool().AsAny(), rapid.String().AsAny(),
		rapid.Map(rapid.Int64(), func(n int64) any { return json.Number(fmt.Sprint(n)) }),
	}
	if depth > 0 {
		inner := anyValue(depth - 1)
		kinds = append(kinds, rapid.SliceOfN(inner, 0, 3).AsAny())
		kinds = append(kinds, rapid.MapOfN(rapid.StringN(0, 2, -1), inner, 0, 3).AsAny())
	}
	return rapid.OneOf(kinds...)
}

func TestValuesSurviveWritingAndDiffAgreesWithEqual(t *testing.T) {
	values := anyValue(3)
	rapid.Check(t, func(t *rapid.T) {
		a, b := values.Draw(t, "a"), values.Draw(t, "b")
		g := NewWithT(t)
		node, err := value.Parse("f.json", value.Pretty(a))
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(value.Diff(a, node.Value)).To(BeEmpty())
		again, err := value.ParseJSON(value.JSON(a))
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(value.Equal(a, again) && value.Subset(a, again)).To(BeTrue())
		g.Expect(len(value.Diff(a, b)) == 0).To(Equal(value.Equal(a, b)))
	})
}

func FuzzParse(f *testing.F) {
	f.Add("a: &x {b: [1, 2]}\nc: {<<: *x}", "a.b[*]")
	f.Add(`{"id": "x 1", "n": [1e9]}`, "$..id")
	f.Fuzz(func(t *testing.T, text, pathText string) {
		for _, name := range []string{"f.yaml", "f.json"} {
			node, err := value.Parse(name, []byte(text))
			if err != nil {
				continue
			}
			if _, err := value.ParseJSON(value.JSON(node.Value)); err != nil && len(text) < value.MaxDepth {
				t.Fatalf("%q does not survive writing: %v", text, err)
			}
			path, _ := value.ParsePath(pathText)
			for _, match := range path.Select(node.Value) {
				if !value.Equal(match.At.In(node.Value), match.Value) {
					t.Fatalf("%s is not where %q matched", match.At, pathText)
				}
				value.Remove(node.Value, []value.Loc{match.At})
			}
		}
	})
}

func TestContainsFindsAnIDThatReadsAsAnOddNumber(t *testing.T) {
	for _, id := range []string{"812345e6", "12e45678", "5E3", "-1001234567"} {
		if !value.Contains([]any{"Revert commit " + id + ", please."}, id) {
			t.Errorf("%s is not found in a sentence", id)
		}
	}
}
