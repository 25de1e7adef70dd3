package project_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/internal/value"
)

const sound = `version: 1
agents:
  a: {run: python3 a.py}
  b: {run: python3 "my b.py" --fast}
contracts:
  c: {from: a, to: b, ids: [customer_id]}
`

// write makes a project's file in a new folder, and returns the folder.
func write(t *testing.T, text string) string {
	dir := t.TempDir()
	NewWithT(t).Expect(os.WriteFile(filepath.Join(dir, project.FileName), []byte(text), 0o666)).To(Succeed())
	return dir
}

func TestAFileReadsTheSameWithABOMAndCRLF(t *testing.T) {
	for _, text := range []string{sound, "\uFEFF" + strings.ReplaceAll(sound, "\n", "\r\n")} {
		g := NewWithT(t)
		p, err := project.Load(write(t, text))
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(p.Agents["b"].Run).To(HaveExactElements("python3", "my b.py", "--fast"))
		g.Expect(p.Contracts["c"].IDs[0].Path.String()).To(Equal("customer_id"))
	}
}

func TestTheNearestFileAboveIsFound(t *testing.T) {
	g, below := NewWithT(t), filepath.Join(write(t, sound), "src", "agents")
	g.Expect(os.MkdirAll(below, 0o777)).To(Succeed())
	t.Chdir(below)
	g.Expect(project.Load("")).To(HaveField("Agents", HaveLen(2)))

	t.Chdir(t.TempDir())
	g.Expect(project.LoadIfAny("")).To(BeNil())
	g.Expect(project.Load("")).Error().To(MatchError(ContainSubstring("baton init")))
}

func TestAMistakeIsReportedAtItsLine(t *testing.T) {
	for _, row := range []struct{ old, new, want string }{
		{"version: 1", "version: 2", `1:.*reads version 1`},
		{"run: python3 a.py", "runn: python3 a.py", `3:.*unknown key "runn".*"run"`},
		{"a.py", "a.py | tee log", `3:.*no shell runs it`},
		{"python3 a.py", "MODE=1 python3 a.py", `3:.*move it to env`},
		{"python3 a.py", "[]", `3:.*the command is empty`},
		{"to: b", "to: z", `6:.*"z"`},
		{"to: b", "to: a", `6:.*hands over to itself`},
		{"[customer_id]", "[customer_id, customer_id]", `6:.*listed twice`},
		{"contracts:", "apps: {shop: {run: shop, agents: {triage: {}}}}\ncontracts:", `5:.*no way to recognise`},
		{"agents:", "workflows: {w: {start: a, roles: {a: {next: end}, b: {next: end}}}}\nagents:", `2:.*no route`},
	} {
		_, err := project.Load(write(t, strings.Replace(sound, row.old, row.new, 1)))
		NewWithT(t).Expect(err).To(MatchError(MatchRegexp(`(?s)^baton.yaml:`+row.want)), row.new)
	}
}

func TestWhichValuesMeetAnExpectation(t *testing.T) {
	for _, row := range []struct {
		want, got     string
		subset, holds bool
	}{
		{`4900`, `4900.0`, false, true},
		{`4900`, `490`, false, false},
		{`{"a": 1}`, `{"a": 1, "b": 2}`, true, true},
		{`{"a": 1}`, `{"a": 1, "b": 2}`, false, false},
		{`{"a": 1}`, `{"b": 2}`, true, false},
		{`{"$not": {"$contains": "a", "$matches": "b"}}`, `"a"`, false, true},
		{`{"$not": {"$contains": "a", "$matches": "b"}}`, `["a"]`, false, false},
	} {
		want, _ := value.ParseJSON([]byte(row.want))
		got, _ := value.ParseJSON([]byte(row.got))
		NewWithT(t).Expect(project.Holds(want, got, row.subset)).To(Equal(row.holds), "%v", row)
	}
}
