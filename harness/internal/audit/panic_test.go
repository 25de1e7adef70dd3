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

func TestAPanicInAJudgementIsReported(t *testing.T) {
	files := []logs.File{{Name: "log", Reader: strings.NewReader(fill(plain, "ord_17"))}}
	damaged := &project.Project{APIs: map[string]*project.API{"shop": nil}}
	cases := slices.Collect(audit.Run(t.Context(), files, audit.Options{Project: damaged}))
	NewWithT(t).Expect(cases).To(ConsistOf(HaveField("Result.Error", MatchRegexp("^log:1.*a bug in Baton"))))
}
