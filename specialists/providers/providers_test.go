//go:build frameworks

// These tests need the providers' SDKs installed. Run them with `make test-frameworks`.
package providers_test

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness"
)

const (
	python = "python/.venv/bin/python"
	key    = "0123456789abcdef-of-the-stand-in"
)

// account is the variables by which a user of a provider reaches it. URL stands for the stand-in's.
type account map[string]string

var (
	openAI    = account{"OPENAI_BASE_URL": "URL/v1", "OPENAI_API_KEY": key}
	anthropic = account{"ANTHROPIC_BASE_URL": "URL", "ANTHROPIC_API_KEY": key}
	azure     = account{"AZURE_OPENAI_ENDPOINT": "URL", "AZURE_OPENAI_API_KEY": key}
	gemini    = account{"GOOGLE_GEMINI_BASE_URL": "URL", "GEMINI_API_KEY": key}
	bedrock   = account{
		"AWS_ENDPOINT_URL_BEDROCK_RUNTIME": "URL", "AWS_DEFAULT_REGION": "eu-west-1",
		"AWS_ACCESS_KEY_ID": "made-up", "AWS_SECRET_ACCESS_KEY": key,
	}
)

// standIn starts the stand-in, and sets the variables of some accounts to it. Both last as long as t.
func standIn(t *testing.T, accounts ...account) {
	g := NewWithT(t)
	server := exec.CommandContext(t.Context(), python, "python/stand_in.py")
	server.Env = append(os.Environ(), "STAND_IN_KEY="+key)
	server.Stderr = os.Stderr
	output, err := server.StdoutPipe()
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(server.Start()).To(Succeed())
	t.Cleanup(func() { _ = server.Wait() })
	port, err := bufio.NewReader(output).ReadString('\n')
	g.Expect(err).NotTo(HaveOccurred())
	for _, variables := range accounts {
		for name, text := range variables {
			t.Setenv(name, strings.Replace(text, "URL", "http://127.0.0.1:"+strings.TrimSpace(port), 1))
		}
	}
}

// newProject returns the baton.yaml of a copy of this project, which has no golden and no recording.
func newProject(t *testing.T) string {
	g, dir := NewWithT(t), t.TempDir()
	config, err := os.ReadFile("baton.yaml")
	g.Expect(err).NotTo(HaveOccurred())
	sources, err := filepath.Abs("python")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(os.WriteFile(filepath.Join(dir, "baton.yaml"), config, 0o600)).To(Succeed())
	g.Expect(os.CopyFS(filepath.Join(dir, "scenarios"), os.DirFS("scenarios"))).To(Succeed())
	g.Expect(os.Symlink(sources, filepath.Join(dir, "python"))).To(Succeed())
	return filepath.Join(dir, "baton.yaml")
}

func run(t *testing.T, config, focus string, flags ...string) []*harness.Result {
	report, err := harness.Run(t.Context(), harness.Config(config), harness.Focus(focus), harness.Flags(flags...))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return report.Cases
}

// recordThenReplay runs check on the cases twice. The replay has neither the stand-in nor any variable, as in CI.
func recordThenReplay(t *testing.T, user account, focus string, check func(*WithT, []*harness.Result)) {
	config := newProject(t)
	t.Run("record", func(t *testing.T) {
		standIn(t, user)
		check(NewWithT(t), run(t, config, focus, "--record", "--update"))
	})
	t.Run("replay", func(t *testing.T) {
		cases := run(t, config, focus)
		check(NewWithT(t), cases)
		NewWithT(t).Expect(cases).To(HaveEach(HaveField("Models", "replay")))
	})
}

func TestApps(t *testing.T) {
	for _, app := range []struct {
		name string
		user account
		rule string // what its flaw breaks
	}{
		{"adk", gemini, "not-delivered"},
		{"adk_server", gemini, "not-delivered"},
		{"strands", bedrock, "missing-id"},
		{"azure", azure, "not-delivered"},
	} {
		t.Run(app.name+"/sound", func(t *testing.T) {
			focus := "^" + app.name + "/(chain|without/customer_id)$"
			recordThenReplay(t, app.user, focus, func(g *WithT, cases []*harness.Result) {
				g.Expect(cases).To(HaveExactElements(harness.Pass(), And(harness.Pass(), harness.HaveVerdict("asked"))))
			})
		})
		t.Run(app.name+"/flawed", func(t *testing.T) {
			t.Setenv("FLAWED", "1")
			recordThenReplay(t, app.user, "^"+app.name+"/chain$", func(g *WithT, cases []*harness.Result) {
				g.Expect(cases[0]).To(harness.BreakRule(app.rule))
				g.Expect(cases[0].Findings).To(ContainElement(
					And(HaveField("Rule", app.rule), HaveField("Agent", app.name+".research"))))
			})
		})
	}
}

// The streams are random but seeded. Each has unknown fields, and is cut anywhere into events and into packets.
func TestEachSDKSeesTheSameStreamsWithoutBatonLiveAndReplayed(t *testing.T) {
	config, file := newProject(t), filepath.Join(t.TempDir(), "views")
	t.Setenv("VIEWS", file)
	takeViews := func(t *testing.T) []string {
		data, err := os.ReadFile(file)
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		NewWithT(t).Expect(os.Remove(file)).To(Succeed())
		return strings.Split(strings.TrimSpace(string(data)), "\n")
	}
	var direct []string
	compare := func(t *testing.T, flags ...string) {
		g := NewWithT(t)
		g.Expect(run(t, config, "^sdks/", flags...)).To(HaveExactElements(harness.Pass()))
		views := takeViews(t)
		g.Expect(views).To(HaveLen(len(direct)))
		for i := range views {
			g.Expect(views[i]).To(Equal(direct[i]))
		}
	}
	t.Run("record", func(t *testing.T) {
		standIn(t, openAI, anthropic, azure, gemini, bedrock)
		t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
		output, err := exec.CommandContext(t.Context(), python, "python/sdk_views.py").CombinedOutput()
		NewWithT(t).Expect(err).NotTo(HaveOccurred(), "%s", output)
		direct = takeViews(t)
		compare(t, "--record", "--max-model-calls", "10000") // This one case makes them all.
	})
	t.Run("replay", func(t *testing.T) { compare(t) })
}
