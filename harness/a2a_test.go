package harness_test

import (
	"bytes"
	"context"
	"encoding/json"
	"iter"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2acompat/a2av0"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
	. "github.com/onsi/gomega"

	"example.com/baton/harness"
)

// a2aBindings are the official SDK's servers, by version and binding.
var a2aBindings = map[string]func(a2asrv.RequestHandler, ...a2asrv.TransportOption) http.Handler{
	"1.0 JSONRPC": a2asrv.NewJSONRPCHandler, "1.0 HTTP+JSON": a2asrv.NewRESTHandler,
	"0.3 JSONRPC": a2av0.NewJSONRPCHandler, "0.3 HTTP+JSON": a2av0.NewRESTHandler,
}

// lendOverA2A serves the lending agent. Its arguments are a version and a binding.
func lendOverA2A() {
	address := "127.0.0.1:" + os.Getenv("PORT")
	card := &a2a.AgentCard{Name: "lending", SupportedInterfaces: []*a2a.AgentInterface{
		{URL: "http://" + address, ProtocolVersion: a2a.ProtocolVersion(os.Args[1]),
			ProtocolBinding: a2a.TransportProtocol(os.Args[2])},
	}}
	cards := a2asrv.NewStaticAgentCardHandler(card)
	if os.Args[1] == "0.3" {
		cards = a2asrv.NewAgentCardHandler(a2av0.NewStaticAgentCardProducer(card))
	}
	http.Handle(a2asrv.WellKnownAgentCardPath, cards)
	http.Handle("/", a2aBindings[strings.Join(os.Args[1:],
		" ")](a2asrv.NewHandler(a2asrv.AgentExecutorFunc(lendAsTask))))
	panic(http.ListenAndServe(address, nil))
}

func lendAsTask(ctx context.Context, task *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	return func(yield func(a2a.Event, error) bool) {
		body, _ := json.Marshal(task.Message.Parts[0].Data())
		reply, _ := lending("")(ctx, harness.Input{Body: body, Getenv: os.Getenv, Client: http.DefaultClient})
		text, _ := reply.(string)
		state, said := a2a.TaskStateInputRequired, a2a.NewMessage(a2a.MessageRoleAgent, a2a.NewTextPart(text))
		yield(a2a.NewSubmittedTask(task, task.Message), nil)
		if strings.HasPrefix(text, "Done") {
			state, said = a2a.TaskStateCompleted, nil
			yield(a2a.NewArtifactEvent(task, a2a.NewDataPart(map[string]any{"status": "ok", "days": 21})), nil)
		}
		yield(a2a.NewStatusUpdateEvent(task, state, said), nil)
	}
}

func TestEveryA2ABindingGivesTheSameResults(t *testing.T) {
	for binding := range a2aBindings {
		t.Run(binding, func(t *testing.T) {
			g := NewWithT(t)
			dir := t.TempDir()
			g.Expect(os.CopyFS(dir, os.DirFS(filepath.Dir(libraryProject)))).To(Succeed())
			config := filepath.Join(dir, "baton.yaml")
			text, err := os.ReadFile(config)
			g.Expect(err).NotTo(HaveOccurred())
			text = bytes.Replace(text, []byte("run: librarian lending"),
				[]byte("a2a: /, serve: a2a-librarian "+binding), 1)
			g.Expect(os.WriteFile(config, text, 0o600)).To(Succeed())

			report, err := harness.Run(t.Context(), harness.Config(config), harness.Agent("desk", desk),
				// This agent replies in fields, where the golden's replies in plain text.
				harness.Flags("--jobs", "1", "--update"))
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(report.Cases).To(And(HaveLen(9), HaveEach(harness.Pass())))
			g.Expect(report.Cases).To(ContainElement(And(HaveField("ID", HaveSuffix("/chain")),
				harness.HaveReply("days", 21))))
			g.Expect(report.Cases).To(ContainElement(And(HaveField("ID", HaveSuffix("/without/request.memberId")),
				harness.HaveVerdict("asked"))))
		})
	}
}
