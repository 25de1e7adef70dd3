package scenarios

import (
	"os"
	"os/exec"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/specialists/flawed"
)

func TestAFlawedAgentTurnsTheSuiteRed(t *testing.T) {
	suite := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestScenarios$",
		"-ginkgo.focus=refund/double-charge/", "-ginkgo.no-color")
	suite.Env = append(os.Environ(), flawed.Env+"=makes-up-id")
	output, err := suite.CombinedOutput()

	g := NewWithT(t)
	g.Expect(err).To(MatchError("exit status 1"), "%s", output)
	g.Expect(string(output)).To(ContainSubstring("cus_1234"))
	g.Expect(string(output)).To(ContainSubstring("| 3 Failed |"), "the id is absent, null and empty")
}
