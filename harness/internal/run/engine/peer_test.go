package engine_test

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness"
)

func TestASenderIsBlamedOnlyIfItReadsNoFormOfItsPeersAnswer(t *testing.T) {
	const message = `{"jsonrpc": "2.0", "id": 1, "method": "message/send", "params": {"message": {"kind": "message",
		"role": "user", "messageId": "m", "parts": [{"kind": "data", "data": {"ticket_id": "tkt_7"}}]}}}`
	for needs, want := range map[string]string{
		`"kind":"message"`: "", `"artifacts" "completed"`: "", `"artifacts" "text"`: "", `"never"`: "crashed",
	} {
		sender := func(_ context.Context, in harness.Input) (any, error) {
			response, err := in.Client.Post(in.Getenv("PEER_URL"), "application/json", strings.NewReader(message))
			if err != nil {
				return nil, err
			}
			defer response.Body.Close()
			answer, err := io.ReadAll(response.Body)
			for word := range strings.FieldsSeq(needs) {
				if !strings.Contains(string(answer), word) {
					return nil, errors.New("no " + word)
				}
			}
			return ok, err
		}
		g, dir := NewWithT(t), t.TempDir()
		g.Expect(os.Mkdir(dir+"/scenarios", 0o777)).To(Succeed())
		for name, text := range map[string]string{
			"baton.yaml":       "{version: 1, agents: {a: {peer: PEER_URL}, b: {}}, contracts: {c: {from: a, to: b}}}",
			"scenarios/s.yaml": "{contract: c, input: {ticket_id: tkt_7}}",
		} {
			g.Expect(os.WriteFile(dir+"/"+name, []byte(text), 0o666)).To(Succeed())
		}
		report, err := harness.Run(t.Context(), harness.Config(dir+"/baton.yaml"), harness.Flags("--update"),
			harness.Focus("chain"), harness.Agent("a", sender), harness.Agent("b", following(steps(ok))))
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(broken(report.Cases[0])).To(Equal(want), needs)
	}
}
