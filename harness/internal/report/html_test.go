package report

import (
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/result"
	"example.com/baton/harness/trace"
)

// markup is what an agent might say. A page that took it for HTML would show an image.
const markup = `</script><img src=x> <!-- "&amp;`

var packPattern = regexp.MustCompile(`<data value="([\w-]+)">`)

// keepPage saves a page among the test's artifacts, where ci/checks/html-report finds it.
func keepPage(t *testing.T, name string, r *result.Report) string {
	t.Helper()
	g := NewWithT(t)
	page := render(g, "html-report", r)
	g.Expect(os.WriteFile(filepath.Join(t.ArtifactDir(), name), []byte(page), 0o600)).To(Succeed())
	return page
}

func unpacked[T any](g Gomega, page string, index int) (v T) {
	packs := packPattern.FindAllStringSubmatch(page, -1)
	zip, err := gzip.NewReader(base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(packs[index][1])))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(json.NewDecoder(zip).Decode(&v)).To(Succeed())
	return v
}

func TestHTMLKeepsValuesExact(t *testing.T) {
	g := NewWithT(t)
	steps := unpacked[[]caseView](g, keepPage(t, "markup.html", reportSaying(markup)), 1)[0].Runs[0].Steps
	g.Expect(steps[0].Parts[0][1]).To(ContainSubstring("9007199254740993"))
	g.Expect(steps[4].Parts).To(ContainElement([2]string{"Reply", markup}))
}

func TestHTMLCommandsHoldNoControlCodes(t *testing.T) {
	g := NewWithT(t)
	c := ended("a\x03\nb", result.Failed)
	c.Learn = "baton learn --case 'a\x03\nb'"
	view := unpacked[[]caseView](g, render(g, "html-report", reportOf(c)), 1)[0]
	g.Expect([]string{view.Rerun, view.Learn}).To(HaveEach(ContainSubstring(`a\x03\nb`)))
}

func TestHTMLShowsAKnownRunOfAStaleCase(t *testing.T) {
	g := NewWithT(t)
	c := ended("a", result.Stale)
	c.Repeat = &result.Repeat{Runs: 2, Samples: []result.Sample{{Run: 2, Status: result.Known}}}
	view := unpacked[[]caseView](g, render(g, "html-report", reportOf(c)), 1)[0]
	g.Expect(view.Runs).To(HaveExactElements(HaveField("Status", result.Stale), HaveField("Status", result.Known)))
}

func TestHTMLHoldsEveryCaseOfALargeRun(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	page := keepPage(t, "large.html", manyCases(10_000, "text"))
	g.Expect(unpacked[overview](g, page, 0).Cases).To(HaveLen(10_000))
	g.Expect(unpacked[[]caseView](g, page, 10_000/chunkSize)).To(HaveLen(chunkSize))
}

func TestHTMLAddsUpCostsByBoundary(t *testing.T) {
	g := NewWithT(t)
	costs := func(agents ...string) *result.Result {
		costs := each(agents, func(agent string) result.Cost {
			return result.Cost{Agent: agent, From: map[string]string{"c": "b"}[agent], Bytes: 10}
		})
		return &result.Result{From: "a", To: "b", Costs: costs}
	}
	page := render(g, "html-report", reportOf(costs("a", "b"), costs("b", "b"), costs("b", "c")))
	got := map[string]int{}
	for _, b := range unpacked[overview](g, page, 0).Boundaries {
		got[b.Name] = b.Bytes
	}
	g.Expect(got).To(Equal(map[string]int{"input → a": 10, "a → b": 40, "b → c": 10}))
}

func TestHTMLSaysWhenItCutsAValue(t *testing.T) {
	g := NewWithT(t)
	c := invention()
	c.Events[0].Value = strings.Repeat("x", maxShown+7)
	steps := unpacked[[]caseView](g, render(g, "html-report", reportOf(c)), 1)[0].Runs[0].Steps
	g.Expect(steps[0].Parts[0][1]).To(HaveSuffix("7 more bytes are in the JSON report"))
}

func TestHTMLDrawsArrowsFromTheHandoffs(t *testing.T) {
	given := func(agent string) trace.Event { return trace.Event{Kind: trace.Given, Agent: agent, Value: "x"} }
	replied := trace.Event{Kind: trace.Replied, Agent: "a", Value: "x"}
	answer := func(agent string) trace.Event { return trace.Event{Kind: trace.Replied, Agent: agent, ReturnsTo: "c"} }
	turn := trace.Event{Kind: trace.Given, Agent: "b", Value: "x", Turn: 2}
	for _, row := range []struct {
		name     string
		events   []trace.Event
		handoffs []result.Handoff
		want     string
	}{
		{
			"a report that lists none", []trace.Event{replied, given("b")}, nil, "a>Baton Baton>b",
		}, {
			"a receiver that did not run", []trace.Event{replied},
			[]result.Handoff{{From: "a", To: "b", Sent: 0}}, "a>b",
		}, {
			"a later turn of the user", []trace.Event{replied, given("b"), turn},
			[]result.Handoff{{From: "a", To: "b", Sent: 0, Received: []int{1, 2}}}, "a>a a>b Baton>b",
		}, {
			"a join", []trace.Event{given("c")},
			[]result.Handoff{
				{From: "a", To: "c", Sent: -1, Received: []int{0}}, {From: "b", To: "c", Sent: -1, Received: []int{0}},
			},
			"a+b>c",
		}, {
			"two answers to one caller", []trace.Event{answer("a"), answer("b"), given("c")}, nil, "a>a b>b a+b>c",
		}, {
			"events that the report left out", []trace.Event{given("a")},
			[]result.Handoff{{From: "a", To: "b", Sent: 7, Received: []int{8}}}, "Baton>a",
		},
	} {
		t.Run(row.name, func(t *testing.T) {
			arrows := each(stepsOf(&result.Result{Events: row.events, Handoffs: row.handoffs}), func(s step) string {
				return strings.Join(each(s.From, func(a actor) string { return a.Name }), "+") + ">" + s.To.Name
			})
			NewWithT(t).Expect(strings.Join(arrows, " ")).To(Equal(row.want))
		})
	}
}
