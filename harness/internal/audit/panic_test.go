package audit_test

import (
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/internal/audit"
	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/observe/logs"
)

type panicking struct{}

func (panicking) Read([]byte) (int, error) { panic("damaged") }

func TestAPanicInSplittingAFileSparesTheOthers(t *testing.T) {
	sound := strings.NewReader(fill(plain, "ord_17"))
	files := []logs.File{{Name: "bad", Reader: panicking{}}, {Name: "log", Reader: sound}}
	cases := slices.Collect(audit.Run(t.Context(), files, audit.Options{}))
	NewWithT(t).Expect(cases).To(ConsistOf(
		HaveField("Result.Error", MatchRegexp("^bad:1.*a bug in Baton")), HaveField("Result.Error", BeEmpty()),
	))
}

func TestAPanicInAJudgementIsReported(t *testing.T) {
	files := []logs.File{{Name: "log", Reader: strings.NewReader(fill(plain, "ord_17"))}}
	damaged := &project.Project{APIs: map[string]*project.API{"shop": nil}}
	cases := slices.Collect(audit.Run(t.Context(), files, audit.Options{Project: damaged}))
	NewWithT(t).Expect(cases).To(ConsistOf(HaveField("Result.Error", MatchRegexp("^log:1.*a bug in Baton"))))
}
