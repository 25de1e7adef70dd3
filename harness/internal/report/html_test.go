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
	steps := unpacked[[]caseView](g, keepPage(t, "markup.html", reportSaying(markup)), 1)[0].Steps
	g.Expect(steps[0].Parts[0][1]).To(ContainSubstring("9007199254740993"))
	g.Expect(steps[4].Parts).To(ContainElement([2]string{"Reply", markup}))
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
	steps := unpacked[[]caseView](g, render(g, "html-report", reportOf(c)), 1)[0].Steps
	g.Expect(steps[0].Parts[0][1]).To(HaveSuffix("7 more bytes are in the JSON report"))
}
