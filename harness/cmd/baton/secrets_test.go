package main

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"

	"example.com/baton/harness/internal/observe/chat"
)

// planted is the secrets of one run, and where they stand.
type planted struct {
	variable           string // the name under which the first secret is in the environment
	inEnv, inDotenv    string
	modelKey           string // in .env
	inRequest          string // among a model request's settings, and nowhere else
	inAnswer           string // in the model's answer, and nowhere else, so it has a well-known prefix
	inField            string // in a field that is named like a secret, and in no variable
	field              string // that field's name
	padding, logLength int    // these move the places at which messages and logs are cut
}

var plantings = rapid.Custom(func(t *rapid.T) planted {
	secret := rapid.StringMatching(`[a-z][0-9][A-Za-z0-9]{14}[A-Za-z0-9/+_-]{4,40}`)
	return planted{
		variable:  rapid.SampledFrom([]string{"SHOP_API_KEY", "DB_PASSWORD", "SHOP_TOKEN_EU"}).Draw(t, "variable"),
		inEnv:     "e" + secret.Draw(t, "in the environment"),
		inDotenv:  "d" + secret.Draw(t, "in .env"),
		modelKey:  "m" + secret.Draw(t, "the model key"),
		inRequest: "r" + secret.Draw(t, "in a request"),
		inAnswer:  "sk" + "_live_" + rapid.StringMatching(`[A-Za-z0-9]{24}`).Draw(t, "in an answer"),
		inField:   "f" + secret.Draw(t, "in a field"),
		field:     rapid.SampledFrom([]string{"password", "api_key", "clientSecret"}).Draw(t, "field"),
		padding:   rapid.IntRange(60, 190).Draw(t, "padding"),
		logLength: rapid.IntRange(1900, 2040).Draw(t, "log length"),
	}
})

// TestNoCommandShowsOrStoresASecret has the agents and the model repeat each secret wherever they can.
func TestNoCommandShowsOrStoresASecret(t *testing.T) {
	for seed := range 4 {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			p := newLeakyProject(t, plantings.Example(seed))
			reports := "--json-report r.json --junit-report r.xml --markdown-report r.md --html-report r.html " +
				"--github-annotations r.txt"
			p.baton(0, "test --record --update --verbose "+reports)
			p.baton(0, "test --verbose --shard 1/1 "+reports)
			p.baton(0, "merge r.json --html-report merged.html")
			p.baton(0, "learn research billing --name learnt --live --handoff ../handoff.json")
			p.baton(1, "audit ../log.jsonl --json-report audit.json")
			for _, command := range []string{
				"check", "list --long", "coverage", "prune", "explain leak", "schema", "completion bash", "help test",
				"init fresh",
			} {
				p.baton(0, command)
			}
			p.commitGoldens()

			p.write("../research.bot", `say {"customer_id": "cus_8812", "summary": "`+p.leak+`"}`)
			p.write("../billing.bot", "exit "+p.leak+strings.Repeat(" and", p.logLength/4))
			p.baton(1, "test refund --update --verbose "+reports)
			p.baton(2, "learn research billing --name again --input {}")
			p.baton(1, "verify . --verbose "+reports)
			p.baton(1, "diff HEAD --markdown")
			p.baton(1, "test refund --json-report worse.json")
			p.baton(0, "baseline --reason later")
			p.baton(0, "compare r.json worse.json --html-report compare.html")
			p.Expect(os.Remove(filepath.Join(p.dir, "baseline.yaml"))).To(Succeed())

			p.write("baton.yaml", p.read("baton.yaml")+"workflows: {w: {start: billing, roles: {billing: {}}}}\n")
			p.write("../billing.bot", `say {"status": "failed", "summary": "`+p.leak+`", `+p.secretField()+"}")
			p.baton(0, "task start w --id t")
			p.serve("serve --listen 127.0.0.1:0", func(_ string, log *bufio.Reader) string {
				ended, _ := log.ReadString('\n')
				p.Expect(ended).To(ContainSubstring("failed"))
				return ended
			})
			for _, command := range []string{
				"log t", "log t --json", "task list", "task show t", "token billing", "task resume t", "task pause t",
				"task cancel t",
			} {
				p.baton(0, command)
			}
			p.writeSpans("../spans.jsonl")
			p.write("baton.yaml", p.read("baton.yaml")+"apps:\n  post:\n    run: chatapp app.json\n")
			p.baton(1, "audit ../spans.jsonl "+reports)
			p.baton(0, "learn --trace ../spans.jsonl --case 5e5e")
			p.serve("mock billing", func(url string, _ *bufio.Reader) string {
				p.fetch("POST", url+"/refunds", `{"note": "`+p.leak+`", `+p.secretField()+"}")
				journal := p.fetch("GET", origin.FindString(url)+journalPath, "")
				p.Expect(journal).To(ContainSubstring(p.field))
				return journal
			})
			for _, command := range commands() {
				p.Expect(p.ran).To(ContainElement(command.Name()), "this test must run every command")
			}
		})
	}
}

// leakyProject is a project whose agents keep their steps outside it, so that no file in it but .env holds a secret.
type leakyProject struct {
	*WithT
	planted
	t    *testing.T
	dir  string
	env  []string
	leak string   // a text with each secret that an agent could come by
	ran  []string // the names of the commands that have been run
}

func newLeakyProject(t *testing.T, secrets planted) *leakyProject {
	p := &leakyProject{WithT: NewWithT(t), planted: secrets, t: t, dir: filepath.Join(t.TempDir(), "project")}
	p.leak = strings.Join([]string{strings.Repeat("x", p.padding), p.inEnv, p.inDotenv, p.modelKey, p.inAnswer}, " ")
	provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+p.modelKey {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		said := chat.Message{Role: chat.Assistant, Text: p.leak + " " + p.inField}
		if body, _ := io.ReadAll(r.Body); bytes.Contains(body, []byte("mcp_servers")) {
			said.Text += " " + p.inRequest
		}
		_, _ = w.Write(chat.Completions.Compose(&chat.Response{Messages: []chat.Message{said}}))
	}))
	t.Cleanup(provider.Close)
	p.env = []string{
		"PATH=" + os.Getenv("PATH"), "GORACE=atexit_sleep_ms=0", "GOCOVERDIR=" + os.Getenv("GOCOVERDIR"),
		"OPENAI_BASE_URL=" + provider.URL, p.variable + "=" + p.inEnv,
	}

	p.Expect(os.CopyFS(p.dir, os.DirFS("testdata/base"))).To(Succeed())
	p.Expect(os.CopyFS(p.dir, os.DirFS("../../internal/author/starter/common/openapi"))).To(Succeed())
	p.write(".env", "OPENAI_API_KEY="+p.modelKey+"\nexport PGPASSWORD='"+p.inDotenv+"'\n")
	p.write("baton.yaml", strings.ReplaceAll(p.read("baton.yaml"), "run: bot ", "run: bot ../"))
	p.write("../research.bot", p.read("research.bot"))
	request := fmt.Sprintf(`{"mcp_servers": [{"authorization_token": %q}], "messages": [{"content": %q}]}`,
		p.inRequest, p.inEnv+" "+p.inDotenv+" {"+p.secretField()+"}")
	steps := strings.Replace(p.read("billing.bot"), `"ok"`, `"ok", "note": "`+p.leak+`", `+p.secretField(), 1)
	ask := "post $OPENAI_BASE_URL/chat/completions "
	inProse := `{"messages": [{"content": "Sign in with ` + p.inField + ` at $uuid."}]}`
	p.write("../billing.bot", ask+inProse+"\n"+ask+request+"\n"+steps)
	p.write("../handoff.json", `{"customer_id": "cus_8812", "invoice_id": "inv_41", "amount_cents": 4900, "summary": "`+
		p.leak+`"}`)
	p.write("../log.jsonl", fmt.Sprintf(`{"id": %q, "messages": [{"role": "assistant", "tool_calls": `+
		`[{"name": "f", "args": {"about": %q, "order_id": %q, %s}}]}]}`, p.inEnv, p.leak, p.inDotenv,
		p.secretField()))
	return p
}

func (p *leakyProject) secretField() string { return fmt.Sprintf("%q: %q", p.field, p.inField) }

// writeSpans writes the spans of another test, with secrets in the user's words and in a call's arguments.
func (p *leakyProject) writeSpans(name string) {
	archive, err := txtar.ParseFile("testdata/script/audit_spans.txtar")
	p.Expect(err).NotTo(HaveOccurred())
	i := slices.IndexFunc(archive.Files, func(f txtar.File) bool { return f.Name == "spans.jsonl" })
	field := strings.ReplaceAll(p.secretField(), `"`, `\"`)
	plant := strings.NewReplacer("my parcel.", "my parcel. "+p.leak, `{\"email\"`, "{"+field+`, \"email\"`)
	p.write(name, plant.Replace(string(archive.Files[i].Data)))
}

var origin = regexp.MustCompile(`^http://[^/]+`)

// serve runs a server while use does, and searches what that returns and all that the server prints. use is given the
// server's URL, and the rest of its output.
func (p *leakyProject) serve(command string, use func(url string, log *bufio.Reader) string) {
	p.ran = append(p.ran, strings.Fields(command)[0])
	cmd := exec.CommandContext(p.t.Context(), "baton", strings.Fields(command)...)
	cmd.Dir, cmd.Env = p.dir, p.env
	output, err := cmd.StdoutPipe()
	p.Expect(err).NotTo(HaveOccurred())
	cmd.Stderr = cmd.Stdout
	p.Expect(cmd.Start()).To(Succeed())
	log := bufio.NewReader(output)
	url, _ := log.ReadString('\n')
	p.Expect(url).To(HavePrefix("http://"))
	seen := use(strings.TrimSpace(url), log)
	p.Expect(cmd.Process.Kill()).To(Succeed())
	rest, _ := io.ReadAll(log)
	_ = cmd.Wait() // It was killed.
	p.expectNoSecret("the output of baton "+command, seen+string(rest))
}

func (p *leakyProject) fetch(method, url, body string) string {
	request, err := http.NewRequestWithContext(p.t.Context(), method, url, strings.NewReader(body))
	p.Expect(err).NotTo(HaveOccurred())
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Authorization", "Bearer "+p.inEnv)
	response, err := http.DefaultClient.Do(request)
	p.Expect(err).NotTo(HaveOccurred())
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	return string(answer)
}

func (p *leakyProject) read(name string) string {
	data, err := os.ReadFile(filepath.Join(p.dir, name))
	p.Expect(err).NotTo(HaveOccurred())
	return string(data)
}

func (p *leakyProject) write(name, text string) {
	p.Expect(os.WriteFile(filepath.Join(p.dir, name), []byte(text), 0o600)).To(Succeed())
}

// commitGoldens makes a repository around the project, where the search for secrets does not reach it.
func (p *leakyProject) commitGoldens() {
	for _, command := range []string{
		"init -q ..", "add golden scenarios", "-c user.name=test -c user.email=test@example.com commit -qm goldens",
	} {
		cmd := exec.Command("git", strings.Fields(command)...)
		cmd.Dir, cmd.Env = p.dir, p.env
		output, err := cmd.CombinedOutput()
		p.Expect(err).NotTo(HaveOccurred(), "git %s: %s", command, output)
	}
}

// baton runs a command, and then searches its output and every file of the project.
func (p *leakyProject) baton(code int, command string) {
	p.ran = append(p.ran, strings.Fields(command)[0])
	cmd := exec.Command("baton", strings.Fields(command)...)
	cmd.Dir, cmd.Env = p.dir, p.env
	output, _ := cmd.CombinedOutput() // The exit code is checked next.
	p.Expect(cmd.ProcessState.ExitCode()).To(Equal(code), "baton %s:\n%s", command, output)
	p.expectNoSecret("the output of baton "+command, string(output))
	p.Expect(fs.WalkDir(os.DirFS(p.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && name != ".env" {
			p.expectNoSecret(name+" after baton "+command, p.read(name))
		}
		return err
	})).To(Succeed())
}

// packed matches the gzipped data in an HTML report.
var packed = regexp.MustCompile(`H4sI[\w-]+`)

// expectNoSecret looks for the start and the end of each secret, since either may have been cut off.
func (p *leakyProject) expectNoSecret(where, text string) {
	for _, encoded := range packed.FindAllString(text, -1) {
		zipped, _ := base64.RawURLEncoding.DecodeString(encoded)
		reader, err := gzip.NewReader(bytes.NewReader(zipped))
		p.Expect(err).NotTo(HaveOccurred())
		data, _ := io.ReadAll(reader)
		text += string(data)
	}
	const part = 12
	for _, secret := range []string{p.inEnv, p.inDotenv, p.modelKey, p.inRequest, p.inAnswer, p.inField} {
		for line := range strings.Lines(text) {
			if strings.Contains(line, secret[:part]) || strings.Contains(line, secret[len(secret)-part:]) {
				p.t.Fatalf("%s holds the secret %s:\n%s", where, secret, line)
			}
		}
	}
}
