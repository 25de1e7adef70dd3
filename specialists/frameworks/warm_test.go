//go:build frameworks && linux

package frameworks_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness"
)

// outline returns what a report says of each case, less its times and the values that are new on every run.
func outline(report *harness.Report) (lines []string) {
	for _, c := range report.Cases {
		lines = append(lines, fmt.Sprintln(c.ID, c.Status, c.Verdict, c.Error))
		for _, f := range c.Findings {
			lines = append(lines, fmt.Sprintln(f.Rule, f.Agent, f.Message))
		}
		for _, e := range c.Events {
			lines = append(lines, fmt.Sprintln(e.Kind, e.Agent))
			if e.Call != nil {
				lines = append(lines, fmt.Sprintln(e.Call.Op, e.Call.Status, e.Call.Body))
			}
		}
	}
	return lines
}

func TestWarmAndColdStartsGiveTheSameReport(t *testing.T) {
	for name, flawed := range map[string]string{"sound": "", "flawed": "1"} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("FLAWED", flawed)
			g := NewWithT(t)
			pythonApps := harness.Focus("^(openai|langgraph|crewai|pydantic)/")
			warm, err := harness.Run(t.Context(), pythonApps)
			g.Expect(err).NotTo(HaveOccurred())
			cold, err := harness.Run(t.Context(), pythonApps, harness.Flags("--cold"))
			g.Expect(err).NotTo(HaveOccurred())

			g.Expect(warm.Cases).To(HaveEach(HaveField("Starts", ContainElement(ContainSubstring("started warm")))))
			g.Expect(cold.Cases).To(HaveEach(HaveField("Starts", ContainElement(ContainSubstring("started cold")))))
			g.Expect(outline(warm)).To(Equal(outline(cold)))
		})
	}
}
