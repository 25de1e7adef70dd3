package gateway_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/run/gateway"
)

func TestAgentsGetAPlaceholderKeyAndTheGuardInEveryMode(t *testing.T) {
	f := newFixture(t)
	f.env["JAVA_TOOL_OPTIONS"] = "-Xmx1g"
	for _, live := range []bool{false, true} {
		f.opts.Live = live
		NewWithT(t).Expect(gateway.New(f.opts).Env(f.listener, "127.0.0.1:1")).To(ContainElements(
			"OPENAI_API_KEY=baton-placeholder-key", "OPENAI_AGENTS_DISABLE_TRACING=1", "NODE_USE_ENV_PROXY=1",
			HavePrefix("JAVA_TOOL_OPTIONS=-Xmx1g -Dhttp.proxyHost=127.0.0.1 -Dhttp.proxyPort=1 -Dhttps."),
		))
	}
}

func TestAgentsGetTheVariablesThatTheirClientsStartWith(t *testing.T) {
	record := func(name string) func(*fixture) {
		return func(f *fixture) {
			call := greeting(false)[name]
			f.run(gateway.Record, call[0], call[1])
			f.opts.Record = false
		}
	}
	for _, row := range []struct {
		why     string
		arrange func(*fixture)
		// Each of these lists variables. Those under kept are neither set nor removed.
		user, set, removed, kept string
	}{
		{
			why: "nothing is known", arrange: func(f *fixture) { f.opts.HasScripts = func() bool { return true } },
			set: `OPENAI_BASE_URL AZURE_OPENAI_ENDPOINT AZURE_OPENAI_API_KEY OPENAI_API_TYPE GOOGLE_GEMINI_BASE_URL
				GOOGLE_API_KEY AWS_ENDPOINT_URL_BEDROCK_RUNTIME AWS_ACCESS_KEY_ID AWS_REGION AWS_DEFAULT_REGION`,
			removed: "AWS_PROFILE AWS_BEARER_TOKEN_BEDROCK",
		},
		{
			why: "the recordings are OpenAI's", arrange: record("chat"),
			set: "OPENAI_BASE_URL OPENAI_API_BASE", kept: "AZURE_OPENAI_ENDPOINT AZURE_OPENAI_API_KEY GOOGLE_API_KEY",
		},
		{why: "the recordings are Gemini's", arrange: record("gemini"), set: "GOOGLE_API_KEY GEMINI_API_KEY"},
		{
			why: "the recordings are Azure's", arrange: record("azure"),
			set:     "AZURE_OPENAI_ENDPOINT AZURE_OPENAI_API_KEY OPENAI_API_VERSION",
			removed: "OPENAI_BASE_URL OPENAI_API_BASE", kept: "OPENAI_API_KEY OPENAI_API_TYPE",
		},
		{
			why: "the user has both", user: "AZURE_OPENAI_ENDPOINT OPENAI_BASE_URL",
			set: "AZURE_OPENAI_ENDPOINT OPENAI_BASE_URL", removed: "OPENAI_API_BASE",
		},
		{
			why: "an agent's env leads Azure to the gateway", set: "OPENAI_BASE_URL", removed: "OPENAI_API_BASE",
			arrange: func(f *fixture) {
				env := map[string]string{"AZURE_OPENAI_ENDPOINT": "{{env.OPENAI_BASE_URL}}"}
				f.opts.Agents = map[string]*project.Agent{"a": {Env: env}}
			},
		},
		{why: "Azure has a token", user: "AZURE_OPENAI_ENDPOINT AZURE_OPENAI_AD_TOKEN", kept: "AZURE_OPENAI_API_KEY"},
		{why: "the user has a region", user: "AWS_REGION", set: "AWS_DEFAULT_REGION", kept: "AWS_REGION"},
		{
			why: "Bedrock's token stands in .env", kept: "AWS_BEARER_TOKEN_BEDROCK",
			arrange: func(f *fixture) {
				f.opts.Live = true
				f.opts.InDotenv = func(string) bool { return true }
			},
		},
	} {
		t.Run(row.why, func(t *testing.T) {
			g, f := NewWithT(t), newFixture(t)
			if row.arrange != nil {
				row.arrange(f)
			}
			f.env = map[string]string{}
			for name := range strings.FieldsSeq(row.user) {
				f.env[name] = "given"
			}
			changes := map[string]string{}
			for _, change := range gateway.New(f.opts).Env(f.listener, "127.0.0.1:1") {
				name, _, isSet := strings.Cut(change, "=")
				changes[name] = map[bool]string{true: "set", false: "removed"}[isSet]
			}
			for want, names := range map[string]string{"set": row.set, "removed": row.removed, "": row.kept} {
				for name := range strings.FieldsSeq(names) {
					g.Expect(changes[name]).To(Equal(want), name)
				}
			}
		})
	}
}
