package redact_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/redact"
	"example.com/baton/internal/secrets"
)

const secret = "7be04455a6d1f3a9c1d2"

func read(t *testing.T, p *project.Project, dotenv string) (*secrets.Environment, error) {
	p.Dir = t.TempDir()
	NewWithT(t).Expect(os.WriteFile(filepath.Join(p.Dir, ".env"), []byte(dotenv), 0o600)).To(Succeed())
	return redact.ReadEnvironment(p)
}

func TestCredentialsAreWithheldAndHidden(t *testing.T) {
	// In each row, % stands for the secret in the variable and for the placeholder in what the agent gets.
	for _, row := range []struct{ name, text, gets string }{
		{"SHOP_API_KEY", "%", "%"},
		{"PGPASSWORD", "%", "%"},
		{"MYSQL_PWD", "%", "%"},
		{"SECRET_KEY_BASE", "%", "%"},
		{"shopToken2", "%", "%"},
		{"SHOP_API_KEYS", "first-0123456,%", "%"},
		{"SHOP_AUTHORIZATION", "Bearer %", "%"},
		{"PAYMENTS", "sk" + "_live_%", "%"},
		{"SHOP_DB", "postgres://app:%@db.test/shop", "postgres://app:%@db.test/shop"},
		{"SHOP_CACHE", "redis://:%@cache.test", "redis://:%@cache.test"},
		{"SHOP_DSN", "https://%@errors.test/1", "https://%@errors.test/1"},
		{"SHOP_JDBC", "jdbc:mysql://db.test/x?password=%&ssl=1", "jdbc:mysql://db.test/x?password=%&ssl=1"},
		{"SHOP_ALERTS", "https://chat.test/hooks/%", "https://chat.test/hooks/%"},
		{"OTLP_HEADERS", "x-team=%,x-dataset=shop-production", "x-team=%,x-dataset=shop-production"},
		{"SHOP_CUSTOM_HEADERS", "X-Team: %", "X-Team: %"},
		{"SHOP_FILES", "https://files.test/c?sv=2022-11-02&sig=%", "https://files.test/c?sv=2022-11-02&sig=%"},
		{"SIGNING_SALT", "%", "%"},
		{"SHOP_STORAGE", "Name=shop;AccountKey=%;Port=1", "Name=shop;AccountKey=%;Port=1"},
		{"SHOP_SETTINGS", `{"api_key": "%"}`, `{"api_key": "%"}`},
	} {
		t.Run(row.name, func(t *testing.T) {
			g := NewWithT(t)
			t.Setenv(row.name, strings.ReplaceAll(row.text, "%", secret))
			env, err := read(t, &project.Project{}, "")
			g.Expect(err).NotTo(HaveOccurred())
			gets := strings.ReplaceAll(row.gets, "%", secrets.Placeholder(row.name))
			g.Expect(env.Placeholders()).To(ContainElement(row.name + "=" + gets))
			g.Expect(env.Redactor().Text("got " + os.Getenv(row.name))).NotTo(ContainSubstring(secret))
			if row.name != "PAYMENTS" {
				g.Expect(env.Redactor().Text("got " + secret)).To(Equal("got [redacted]"))
			}
		})
	}
}

func TestSettingsArePassedOn(t *testing.T) {
	for name, text := range map[string]string{
		"MAX_TOKENS": "4096", "MAX_TOKEN": "4096", "TOKENIZERS_PARALLELISM": "false", "USE_AUTH": "true",
		"TOKEN_URL": "https://auth.test/token", "SSH_AUTH_SOCK": "/tmp/agent.1", "PWD": "/home/ann/shop",
		"SORT_KEY": "created_at", "GIT_CONFIG_KEY_0": "safe.directory", "GIT_AUTHOR_NAME": "Ann", "KEYBOARD": "us",
		"COMMIT": secret, "SHOP_DB": "postgres://app@db.test:5432/shop", "SHOP_PAGE": "http://shop.test:80/@ann",
		"SHOP_FLAGS": "--key=name --max-tokens=40", "EMPTY_API_KEY": "",
		"SHOP_HEADERS": "content-type=application/json", "SHOP_LIST": "https://shop.test/?code=SUMMER&page=2",
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv(name, text)
			env, _ := read(t, &project.Project{}, "")
			NewWithT(t).Expect(env.Placeholders()).NotTo(ContainElement(HavePrefix(name + "=")))
		})
	}
}

func TestAPlainSecretIsHiddenOnlyBesideItsName(t *testing.T) {
	g := NewWithT(t)
	env, _ := read(t, &project.Project{}, "SHOP_PASSWORD=postgres\n")
	hide := env.Redactor()
	g.Expect(hide.Text("postgres is down; {'SHOP_PASSWORD': 'postgres'}")).
		To(Equal("postgres is down; {'SHOP_PASSWORD': '[redacted]'}"))
	g.Expect(hide.Value(map[string]any{"SHOP_PASSWORD": "postgres", "engine": "postgres"})).
		To(Equal(map[string]any{"SHOP_PASSWORD": "[redacted]", "engine": "postgres"}))
}

func TestASecretIsHiddenHoweverItsOtherCharactersAreEscaped(t *testing.T) {
	env, _ := read(t, &project.Project{}, "SHOP_KEY="+secret+"/é\n")
	NewWithT(t).Expect(env.Redactor().Text(secret + `\/\u00e9`)).To(Equal(`[redacted]\/\u00e9`))
}

func TestDotenvIsReadAsAgentsReadIt(t *testing.T) {
	g := NewWithT(t)
	t.Setenv("BOTH_KEY", "from-the-shell-1")
	env, err := read(t, &project.Project{}, "\uFEFF# keys\r\nexport A_KEY=\"ab$CD12xyz\" # note\r\n"+
		"BOTH_KEY="+secret+"\nB_KEY='first line of the key\nsecond line of the key'\nHOST=db\nURL=${HOST}/x")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect([]string{env.Get("A_KEY"), env.Get("BOTH_KEY"), env.Get("URL")}).
		To(Equal([]string{"ab$CD12xyz", "from-the-shell-1", "db/x"}))
	g.Expect(env.Redactor().Text(secret + ", second line of the key")).To(Equal("[redacted], [redacted]"))
}

func TestALineOfDotenvMayEndInACarriageReturn(t *testing.T) {
	env, _ := read(t, &project.Project{}, "# keys\rSHOP_KEY="+secret+"\rHOST=db\r")
	NewWithT(t).Expect(env.Placeholders()).To(ContainElement("SHOP_KEY=" + secrets.Placeholder("SHOP_KEY")))
}

func TestAMistakeInDotenvIsPlacedAndNotQuoted(t *testing.T) {
	for why, line := range map[string]string{"no value": "SHOP-KEY", "an open quote": `SHOP_KEY="` + secret} {
		t.Run(why, func(t *testing.T) {
			_, err := read(t, &project.Project{}, "A='1\n2'\n"+line+"\nOTHER_KEY="+secret+"\n")
			NewWithT(t).Expect(err).To(MatchError(And(HavePrefix(".env:3: "), Not(ContainSubstring(secret)))))
		})
	}
}

func TestWhatTheProjectPassesOnIsHidden(t *testing.T) {
	t.Setenv("STAGING", secret)
	env, _ := read(t, &project.Project{Agents: map[string]*project.Agent{"billing": {
		Env:     map[string]string{"SHOP_KEY": "literal-0123", "SHOP": "corner-0123"},
		Headers: map[string]string{"Authorization": "Bearer {{env.STAGING}}"},
	}}}, "")
	NewWithT(t).Expect(env.Redactor().Text(secret + " literal-0123 corner-0123")).
		To(Equal("[redacted] [redacted] corner-0123"))
}
