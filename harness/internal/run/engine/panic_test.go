package engine_test

import (
	"context"
	"net/http"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"time"

	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/harness/internal/judge/snapshot"
	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/internal/run/agent"
	"example.com/baton/harness/internal/run/engine"
	"example.com/baton/harness/result"
)

func TestAPanicIsAnErrorOfOneCase(t *testing.T) {
	receiver := func(_ context.Context, in agent.Input) (any, error) {
		answer, err := http.Post(in.Getenv("OPENAI_BASE_URL")+"/chat/completions", "application/json",
			strings.NewReader(`{"model": "m", "messages": [{"role": "user", "content": "Hello"}]}`))
		if err != nil {
			return nil, err
		}
		return ok, answer.Body.Close()
	}
	for where, plant := range map[string]func(*scenario.Case){
		"before the agents run": func(c *scenario.Case) { c.Runs = 0 },
		"in a handler": func(c *scenario.Case) {
			c.OnModelCall = func(*chat.Request, *chat.Response, time.Time) { panic(1) }
		},
		"in the judgement": func(c *scenario.Case) {
			c.OnSnapshot = func(*snapshot.Snapshot, snapshot.Comparer) { panic(1) }
		},
	} {
		t.Run(where, func(t *testing.T) {
			g, dir := NewWithT(t), t.TempDir()
			const script = "model: {agent: b, turns: [Hello.]}\nexpect: {calls: []}"
			trial{contract: "ids: []", scenario: script}.write(g, dir)
			suite, err := engine.Load(engine.Options{
				Config: dir + "/baton.yaml", Jobs: 1, Funcs: map[string]agent.Func{"b": receiver},
			})
			g.Expect(err).NotTo(HaveOccurred())
			defer suite.Close()
			sound, faulty := suite.Cases[0], new(*suite.Cases[0])
			plant(faulty)
			cases := suite.Run(t.Context(), []*scenario.Case{faulty, sound}, nil).Cases
			g.Expect(cases[0].Status).To(Equal(result.Errored))
			g.Expect(cases[0].Error).To(ContainSubstring("a bug in Baton"))
			g.Expect(cases[0].Findings).To(BeEmpty())
			g.Expect(cases[1].Status).To(Equal(result.Passed))
		})
	}
}
