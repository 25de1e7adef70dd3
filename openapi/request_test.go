package openapi_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"testing"

	"example.com/baton/internal/value"
	"example.com/baton/openapi"
	"pgregory.net/rapid"
)

const (
	asJSON  = "Content-Type: application/json"
	asForm  = "Content-Type: application/x-www-form-urlencoded"
	asParts = "Content-Type: multipart/form-data; boundary=cut"
)

func requests(t testing.TB) *openapi.Description {
	t.Helper()
	d, err := openapi.Load("testdata/requests.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// newRequest builds a request from "METHOD target" and lines of headers.
func newRequest(line, headers string) *http.Request {
	method, target, _ := strings.Cut(line, " ")
	path, query, _ := strings.Cut(target, "?")
	r := &http.Request{Method: method, URL: &url.URL{Path: path, RawQuery: query}, Header: http.Header{}}
	for header := range strings.Lines(headers) {
		name, text, _ := strings.Cut(header, ":")
		r.Header.Add(name, strings.TrimSpace(text))
	}
	return r
}

func send(d *openapi.Description, line, headers, body string) openapi.Request {
	r := newRequest(line, headers)
	m := d.Route(r.Method, r.URL.Path)
	return m.Operation.Decode(r, m.Params, []byte(body))
}

// arguments returns the body as JSON, or else all the parameters.
func arguments(in openapi.Request) string {
	if in.Body != nil {
		return string(value.JSON(in.Body))
	}
	all := map[string]any{}
	for _, values := range []map[string]any{in.Path, in.Query, in.Header} {
		maps.Copy(all, values)
	}
	return string(value.JSON(all))
}

func part(disposition, rest string) string {
	return "--cut\r\nContent-Disposition: form-data; " + disposition + "\r\n" + rest + "\r\n"
}

func TestValidRequestsAreTyped(t *testing.T) {
	d := requests(t)
	for _, c := range []struct{ why, line, headers, body, want string }{
		{"no default is filled in", "GET /query", "", "", `{}`},
		{"scalars", "GET /query?limit=5&active=True&zip=01200", "", "", `{"active":true,"limit":5,"zip":"01200"}`},
		{"an undeclared name stays text", "GET /query?other=5", "", "", `{"other":"5"}`},
		{"allowEmptyValue", "GET /query?blank", "", "", `{"blank":""}`},
		{"a list of one", "GET /query?status=open", "", "", `{"status":["open"]}`},
		{"empty brackets", "GET /query?status[]=open&status[]=paid", "", "", `{"status":["open","paid"]}`},
		{
			"delimiters", "GET /query?commas=1%2C2&spaces=3+4&pipes=5|6", "", "",
			`{"commas":[1,2],"pipes":[5,6],"spaces":[3,4]}`,
		},
		{"an exploded object", "GET /query?x=1&y=2", "", "", `{"point":{"x":1,"y":2}}`},
		{"an unexploded object", "GET /query?pairs=x,1,y,2", "", "", `{"pairs":{"x":1,"y":2}}`},
		{
			"brackets in a declared name", "GET /query?page[size]=3&ids[]=1&ids[]=2", "", "",
			`{"ids[]":[1,2],"page[size]":3}`,
		},
		{"a deepObject", "GET /query?created%5Bgte%5D=7", "", "", `{"created":{"gte":7}}`},
		{"its scalar branch", "GET /query?created=7", "", "", `{"created":7}`},
		{"JSON content", `GET /query?where={"x":1}`, "", "", `{"where":{"x":1}}`},
		{"text content is not JSON", "GET /query?plain=123", "", "", `{"plain":"123"}`},
		{
			"headers", "GET /headers", "x-shard: 3\nX-List: 1, 2\nX-List: 3\nCookie: seat=4", "",
			`{"X-List":[1,2,3],"X-Shard":3}`,
		},
		{"the operation's parameter wins", "GET /simple/9007199254740993", "", "", `{"id":9007199254740993}`},
		{"an empty id is left to the mock", "GET /simple/", "", "", `{"id":""}`},
		{"label", "GET /label/.1.2", "", "", `{"ids":[1,2]}`},
		{"matrix", "GET /matrix/;ids=1;ids=2/;x=3;y=4", "", "", `{"ids":[1,2],"point":{"x":3,"y":4}}`},
		{"an empty matrix value is only a name", "GET /matrix/;id", "", "", `{"id":""}`},
		{"a body that none was described for", "GET /query", "", `{"id":7}`, `{"id":7}`},

		{"readOnly is excused across allOf", "POST /orders", asJSON, `{"name":"a"}`, ""},
		{"readOnly may be sent back", "POST /orders", asJSON, `{"id":"o_1","name":"a"}`, ""},
		{"nullable, also beside a $ref", "POST /orders", asJSON, `{"at":null,"memo":null,"name":"a"}`, ""},
		{"exact numbers", "POST /orders", asJSON, `{"name":"a","price":19.99,"serial":9007199254740993}`, ""},
		{"lookahead", "POST /orders", asJSON, `{"code":"abc","name":"a"}`, ""},
		{"a +json type", "POST /orders", "Content-Type: Application/Merge-Patch+JSON", `{"name":"a"}`, ""},
		{"a mapped tag picks among overlapping branches", "POST /pets", asJSON, `{"kind":"cat","lives":9}`, ""},
		{"a component's name is a tag", "POST /pets", asJSON, `{"kind":"Dog","lives":"one"}`, ""},
		{"an optional body", "POST /pets", "", "", `{}`},
		{"text", "POST /notes", "Content-Type: text/plain", "hello", `"hello"`},
		{"XML is not checked", "POST /notes", "Content-Type: application/xml", "<p/>", `"<p/>"`},

		{
			"indexes are ordered as numbers", "POST /orders", asForm,
			"name=7&items[10][sku]=b&items[2][sku]=a&items[2][quantity]=3",
			`{"items":[{"quantity":3,"sku":"a"},{"sku":"b"}],"name":"7"}`,
		},
		{
			"a repeated name starts the next item", "POST /orders", asForm,
			"name=a&items[][sku]=a&items[][quantity]=1&items[][sku]=b",
			`{"items":[{"quantity":1,"sku":"a"},{"sku":"b"}],"name":"a"}`,
		},
		{"digits as an object's keys", "POST /orders", asForm, "name=a&counts[0]=1", `{"counts":{"0":1},"name":"a"}`},
		{"an encoding's style", "POST /orders", asForm, "name=a&sizes=1,2", `{"name":"a","sizes":[1,2]}`},
		{"an encoding's JSON", "POST /orders", asForm, "name=a&memo=%22m_1%22", `{"memo":"m_1","name":"a"}`},
		{"a list or the empty text", "POST /orders", asForm, "name=a&tags=", `{"name":"a","tags":""}`},
		{"that list", "POST /orders", asForm, "name=a&tags=new", `{"name":"a","tags":["new"]}`},
		{"an object spread in a form", "POST /orders", asForm, "name=a&x=1", `{"at":{"x":1},"name":"a"}`},
		{"an object as JSON in a form", "POST /orders", asForm, `name=a&at={"x":1}`, `{"at":{"x":1},"name":"a"}`},
		{
			"multipart", "POST /orders", asParts,
			part(`name="name"`, "\r\na") + part(`name="sizes"`, "\r\n4") +
				part(`name="at"`, asJSON+"\r\n\r\n{\"x\":1}") +
				part(`name="file"; filename="a.png"`, "\r\n\xff\xfe") + "--cut--\r\n",
			`{"at":{"x":1},"file":"(2 bytes)","name":"a","sizes":[4]}`,
		},
	} {
		t.Run(c.why, func(t *testing.T) {
			if c.want == "" {
				c.want = c.body
			}
			in := send(d, c.line, c.headers, c.body)
			if got := arguments(in); got != c.want || in.Problems != nil {
				t.Errorf("got %s with problems %q, want %s", got, in.Problems, c.want)
			}
		})
	}
}

func TestInvalidRequestsAreExplained(t *testing.T) {
	d := requests(t)
	for _, c := range []struct{ line, headers, body, want string }{
		{"GET /query?limit=0", "", "", "query parameter limit must be at least 1, not 0"},
		{"GET /query?limit=", "", "", `query parameter limit must be an integer, not ""`},
		{"GET /query?limit=1&limit=2", "", "", `query parameter limit must be an integer, not ["1","2"]`},
		{"GET /query?limit=1e99999999", "", "", "query parameter limit holds a number of more than 1000 digits"},
		{"GET /query?active=yes", "", "", `query parameter active must be a boolean, not "yes"`},
		{
			"GET /query?status=open&status=lost", "", "",
			`query parameter status[1] must be "open" or "paid", not "lost"`,
		},
		{"GET /query?created[gte]=soon", "", "", `query parameter created.gte must be an integer, not "soon"`},
		{"GET /query?created=soon", "", "", `query parameter created must be an object or an integer, not "soon"`},
		{"GET /query?y=1", "", "", "query parameter point.x is required"},
		{"GET /query?zip=5%", "", "", `in the query, "zip=5%" is not percent-encoded: write a plain % as %25`},
		{
			"GET /headers", "Cookie: seat=x", "",
			`header parameter X-Shard is required; cookie parameter seat must be an integer, not "x"`,
		},
		{"GET /simple/9223372036854775808", "", "", "path parameter id must be a valid int64, not 9223372036854775808"},
		{"POST /orders", asJSON, "", "the body is required"},
		{"POST /orders", asJSON, "null", "the body must be an object, not null"},
		{"POST /orders", asJSON, `{"name":`, "the body is not valid JSON: the JSON ends too early"},
		{"POST /orders", asJSON, `{}`, "name is required"},
		{"POST /orders", asForm, "", "name is required"},
		{
			"POST /orders", asJSON, `{"name":null,"price":0}`,
			"name must be a string, not null; price must be more than 0, not 0",
		},
		{"POST /orders", asJSON, `{"name":"a","price":0.015}`, "price must be a multiple of 0.01, not 0.015"},
		{
			"POST /orders", asJSON, `{"name":"a","serial":9007199254740994}`,
			"serial must be at most 9007199254740993, not 9007199254740994",
		},
		{
			"POST /orders", asJSON, `{"name":"a","code":"tmpx"}`,
			`code must match the pattern ^(?!tmp)[a-z]+$, and "tmpx" does not`,
		},
		{"POST /orders", asJSON, `{"name":"a","due":"Friday"}`, `due must be a valid date, not "Friday"`},
		{"POST /orders", asForm, "name=a&items[0][skew]=x", "items[0].skew is not a known field"},
		{
			"POST /orders", asParts, part(`name="name"`, "\r\na"),
			"the body is not valid multipart/form-data: unexpected EOF",
		},
		{"POST /pets", asJSON, `{"kind":"cat","lives":"nine"}`, `lives must be an integer, not "nine"`},
		{"POST /either", asJSON, `{}`, "email is required, unless another of the allowed forms is used"},
		{
			"POST /either", asJSON, `{"email":1,"phone":2}`,
			"the body must fit exactly one of the allowed forms, and fits several",
		},
		{"POST /notes", "Content-Type: text/plain", "too long", "the body must have at most 5 characters, not 8"},
	} {
		t.Run(c.want, func(t *testing.T) {
			expect(t, c.line+" "+c.body, send(d, c.line, c.headers, c.body).Problems, c.want)
		})
	}
}

func TestAWrongMediaTypeStillShowsWhatWasSent(t *testing.T) {
	in := send(requests(t), "POST /pets", asForm, `{"owner_id":"own_1"}`)
	want := `the Content-Type header must be application/json, not "application/x-www-form-urlencoded"`
	if !in.Unsupported || strings.Join(in.Problems, "") != want || arguments(in) != `{"owner_id":"own_1"}` {
		t.Errorf("got %+v", in)
	}
}

func TestCheckHoldsDecodedArgumentsToTheSameRules(t *testing.T) {
	d := requests(t)
	for _, c := range []struct {
		id   string
		in   openapi.Request
		want string
	}{
		{"createOrder", openapi.Request{Body: map[string]any{"name": "a"}}, ""},
		{"createOrder", openapi.Request{Body: map[string]any{}}, "name is required"},
		{"createOrder", openapi.Request{}, "the body is required"},
		{"getSimpleById", openapi.Request{}, "path parameter id is required"},
		{
			"getQuery", openapi.Request{Query: map[string]any{"limit": "5"}},
			`query parameter limit must be an integer, not "5"`,
		},
	} {
		if got := strings.Join(d.Operation(c.id).Check(c.in).Problems, "; "); got != c.want {
			t.Errorf("%s %+v: got %q, want %q", c.id, c.in, got, c.want)
		}
	}
}

func TestAToolCallIsHeldToTheJSONBodyBesideAWildcard(t *testing.T) {
	d, err := openapi.LoadFS(files("api.yaml", `{openapi: 3.0.0, paths: {/notes: {post: {requestBody: {content: {
		'*/*': {}, application/json: {schema: {required: [text]}}}}}}}}`), "api.yaml")
	if err != nil {
		t.Fatal(err)
	}
	in := d.Operation("postNotes").Check(openapi.Request{Body: map[string]any{}})
	expect(t, "problems", in.Problems, "text is required")
}

func TestFirstUseIsSafeFromManyGoroutines(t *testing.T) {
	d := requests(t)
	var group sync.WaitGroup
	for range 8 {
		for _, line := range []string{"POST /orders", "POST /pets"} {
			group.Go(func() {
				if in := send(d, line, asJSON, `{"name":"a","kind":"cat","at":{"x":1}}`); in.Problems != nil {
					t.Error(in.Problems)
				}
			})
		}
	}
	group.Wait()
}

func TestAFormDecodesToTheValueThatItEncodes(t *testing.T) {
	d := requests(t)
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.String().Draw(t, "name")
		want, form := map[string]any{"name": name}, url.Values{"name": {name}}
		for i, sku := range rapid.SliceOfN(rapid.StringMatching(`[0-9a-z&=\[\]%+ ]{0,4}`), 0, 15).Draw(t, "skus") {
			quantity := strconv.FormatInt(rapid.Int64().Draw(t, "quantity"), 10)
			items, _ := want["items"].([]any)
			want["items"] = append(items, map[string]any{"sku": sku, "quantity": json.Number(quantity)})
			form.Set(fmt.Sprintf("items[%d][sku]", i), sku)
			form.Set(fmt.Sprintf("items[%d][quantity]", i), quantity)
		}
		if in := send(d, "POST /orders", asForm, form.Encode()); !value.Equal(in.Body, want) || in.Problems != nil {
			t.Fatalf("got %s with problems %q", arguments(in), in.Problems)
		}
	})
}

// Whatever is sent, the result is JSON, and a request that passes Decode passes Check too.
func FuzzDecode(f *testing.F) {
	for _, seed := range []string{
		"name=a&items[][sku]=b", "a[]]=1&[=&a[[]=%", `{"name":"a","price":1e400}`, "pairs=x&commas=,",
		part(`name="at[x]"`, "\r\n1") + "--cut--",
	} {
		f.Add(seed)
	}
	d := requests(f)
	f.Fuzz(func(t *testing.T, sent string) {
		for id, in := range map[string]openapi.Request{
			"getQuery":    send(d, "GET /query?"+sent, "", ""),
			"createOrder": send(d, "POST /orders", []string{asJSON, asForm, asParts}[len(sent)%3], sent),
		} {
			if !json.Valid([]byte(arguments(in))) {
				t.Errorf("%s: not JSON: %s", id, arguments(in))
			}
			if again := d.Operation(id).Check(in); in.Problems == nil && again.Problems != nil {
				t.Errorf("%s: only Check finds %q", id, again.Problems)
			}
		}
	})
}
