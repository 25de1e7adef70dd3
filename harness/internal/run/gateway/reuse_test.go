package gateway_test

import (
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/internal/run/gateway"
	"example.com/baton/harness/result"
)

// openCase starts one repeat of a case, whose id begins with the one letter that names its scenario.
func (f *fixture) openCase(g *gateway.Gateway, id string, run int) *gateway.Session {
	c := f.c
	c.Scenario, c.ID, c.Draw = id[:1], id, run
	return g.Open(c)
}

func (f *fixture) liveGateway() *gateway.Gateway {
	f.opts.Live = true
	g := gateway.New(f.opts)
	f.Cleanup(g.Close)
	return g
}

func TestTheCasesOfAScenarioShareTheirLiveCalls(t *testing.T) {
	type call struct {
		id         string
		run        int
		path, body string
	}
	hello := chatRequest("prompt", "hello")
	first := call{"s/chain", 0, chatPath, hello}
	embedding, conversation := `{"input":"a"}`, `{"items":[]}`
	for name, row := range map[string]struct {
		first, second call
		live          int
	}{
		"another case":        {first, call{"s/without", 0, chatPath, hello}, 1},
		"another request":     {first, call{"s/without", 0, chatPath, chatRequest("prompt", "bye")}, 2},
		"another scenario":    {first, call{"t/chain", 0, chatPath, hello}, 2},
		"another repeat":      {first, call{"s/without", 1, chatPath, hello}, 2},
		"the same case again": {first, first, 2},
		"embeddings": {
			call{"s/a", 0, "/v1/embeddings", embedding}, call{"s/b", 0, "/v1/embeddings", embedding}, 1,
		},
		"a stored conversation": {
			call{"s/a", 0, "/v1/conversations", conversation}, call{"s/b", 0, "/v1/conversations", conversation}, 2,
		},
	} {
		t.Run(name, func(t *testing.T) {
			f, g := newFixture(t), NewWithT(t)
			f.provider(func(w http.ResponseWriter, _ *http.Request) { say(w, "hi") })
			live := f.liveGateway()
			for _, c := range []call{row.first, row.second} {
				g.Expect(f.send(f.openCase(live, c.id, c.run), c.path, c.body).Body.String()).To(ContainSubstring("hi"))
			}
			g.Expect(f.liveCalls.Load()).To(BeEquivalentTo(row.live))
			g.Expect(live.Spent()).To(And(HaveField("Calls", row.live), HaveField("Reused", 2-row.live)))
		})
	}
}

func TestCasesThatRunAtOnceMakeOneCallAndEachGetsItsOwnValuesBack(t *testing.T) {
	f, g := newFixture(t), NewWithT(t)
	live := f.liveGateway()
	var cases sync.WaitGroup
	for i := range 8 {
		cases.Go(func() {
			uuid := fmt.Sprintf("0b9f6a52-7c1d-4e8a-9f3b-5d2c8e7a410%d", i)
			answer := f.send(f.openCase(live, fmt.Sprint("s/", i), 0), chatPath, chatRequest("prompt", uuid))
			g.Expect(answer.Body.String()).To(ContainSubstring(uuid))
		})
	}
	cases.Wait()
	g.Expect(live.Spent()).To(Equal(&result.Spending{Calls: 1, Reused: 7, InputTokens: 11}))
}

func TestAnErrorIsNotShared(t *testing.T) {
	f, g := newFixture(t), NewWithT(t)
	f.provider(func(w http.ResponseWriter, in *http.Request) {
		if f.liveCalls.Load() == 1 {
			http.Error(w, "{}", http.StatusTooManyRequests)
			return
		}
		echo(w, in)
	})
	live, hello := f.liveGateway(), chatRequest("prompt", "hello")
	g.Expect(f.send(f.openCase(live, "s/a", 0), chatPath, hello).Code).To(Equal(http.StatusTooManyRequests))
	g.Expect(f.send(f.openCase(live, "s/b", 0), chatPath, hello).Code).To(Equal(http.StatusOK))
}

func TestRecordingOnlyWhatChanged(t *testing.T) {
	sender, receiver := chatRequest("route", "at 2027-01-02T10:00:00Z"), chatRequest("refund", "hello")
	later, reworded := chatRequest("route", "at 2027-03-04T11:00:00Z"), chatRequest("refund kindly", "hello")
	for name, row := range map[string]struct {
		requests []string
		run      int
		live     int
		saves    bool
	}{
		"only the time":     {requests: []string{later, receiver}},
		"one prompt":        {requests: []string{sender, reworded}, live: 1, saves: true},
		"one call fewer":    {requests: []string{sender}, saves: true},
		"a further repeat":  {requests: []string{sender, receiver}, run: 1, live: 2, saves: true},
		"a call made twice": {requests: []string{sender, receiver, receiver}, live: 1, saves: true},
	} {
		t.Run(name, func(t *testing.T) {
			f, g := newFixture(t), NewWithT(t)
			f.run(gateway.Record, chatPath, sender, receiver)
			f.liveCalls.Store(0)
			f.opts.OnlyChanged, f.c.Run = true, row.run

			_, outcome := f.run(gateway.Record, chatPath, row.requests...)
			g.Expect(f.liveCalls.Load()).To(BeEquivalentTo(row.live))
			g.Expect(slices.ContainsFunc(outcome.Updated, isWritten)).To(Equal(row.saves))

			f.opts.OnlyChanged = false
			_, outcome = f.run(gateway.Replay, chatPath, row.requests...)
			g.Expect(outcome).To(Equal(gateway.Outcome{Mode: gateway.Replay}))
		})
	}
}
