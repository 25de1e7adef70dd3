package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/mattn/go-shellwords"
	. "github.com/onsi/gomega"
	"github.com/spf13/cobra"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/internal/scenario"
	"example.com/baton/internal/value"
)

const repo = "../../.."

func read(t *testing.T, name string) string {
	text, err := os.ReadFile(filepath.Join(repo, name))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return string(text)
}

var (
	block = regexp.MustCompile("(?ms)^```([^\n]+)\n(.*?)^```")
	link  = regexp.MustCompile(`\]\(([^)#:]+)[)#]`)
)

// blockChecks says what is done with a block of each language.
var blockChecks = map[string]func(Gomega, string){"yaml": loads, "console": runs, "sh": parses}

// TestTheManual loads each yaml block, runs each console block, and parses the baton commands of each sh block.
func TestTheManual(t *testing.T) {
	build := exec.CommandContext(t.Context(), "go", "build", "-C", repo, "-o", "bin/", "./specialists/cmd/...")
	output, err := build.CombinedOutput()
	NewWithT(t).Expect(err).NotTo(HaveOccurred(), "%s", output)
	pages, _ := filepath.Glob(repo + "/docs/*.md")
	for _, page := range append(pages, repo+"/README.md") {
		t.Run(filepath.Base(page), func(t *testing.T) {
			g, text := NewWithT(t), read(t, strings.TrimPrefix(page, repo))
			for _, found := range block.FindAllStringSubmatch(text, -1) {
				if check := blockChecks[found[1]]; check != nil {
					check(g, found[2])
				}
			}
			for _, found := range link.FindAllStringSubmatch(text, -1) {
				g.Expect(filepath.Join(filepath.Dir(page), found[1])).To(BeAnExistingFile())
			}
		})
	}
}

// loads decodes a block as the first kind of file, or part of one, that has all its keys.
func loads(g Gomega, text string) {
	for _, kind := range []struct {
		into     any
		required string
	}{{&project.Project{}, "version: 1\n"}, {&scenario.Scenario{}, ""}, {&project.Contract{}, "from: a\nto: b\n"}} {
		node, err := value.Parse("block", []byte(kind.required+strings.TrimPrefix(text, kind.required)))
		g.Expect(err).NotTo(HaveOccurred(), text)
		known := value.KeysOf(reflect.TypeOf(kind.into).Elem())
		if !slices.ContainsFunc(node.Keys, func(key value.Name) bool {
			return !slices.ContainsFunc(known, func(k value.Key) bool { return k.Name == key.Text })
		}) {
			g.Expect(value.Decode(node, kind.into)).To(Succeed(), text)
			return
		}
	}
	g.Expect(text).To(BeEmpty(), "this is no part of a project, a scenario or a contract")
}

// showsFailure matches output in which a contract is broken.
var showsFailure = regexp.MustCompile(`(?m)^(FAIL|FAILED|BREAKS)\b`)

// runs runs each "$ command" in the repository, and wants the lines below it in its output, where … stands for
// anything. The exit code must be 1 if those lines show a failure, and 0 if not, unless a following "$ echo $?" shows
// another.
func runs(g Gomega, text string) {
	const echoCode = "echo $?\n"
	steps := strings.Split("\n"+text, "\n$ ")[1:]
	for i, step := range steps {
		if strings.HasPrefix(step, echoCode) {
			continue
		}
		command, shown, _ := strings.Cut(step, "\n")
		g.Expect(shown).NotTo(BeEmpty(), command)
		code := "0"
		if showsFailure.MatchString(shown) {
			code = "1"
		}
		if i+1 < len(steps) && strings.HasPrefix(steps[i+1], echoCode) {
			code = strings.TrimSpace(strings.TrimPrefix(steps[i+1], echoCode))
		}

		cmd := exec.Command("sh", "-c", command)
		cmd.Dir = repo
		output, _ := cmd.CombinedOutput() // The exit code is checked below.
		pattern := "(?s)" + strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(shown)), "…", ".*")
		g.Expect(string(output)).To(MatchRegexp(pattern), command)
		g.Expect(strconv.Itoa(cmd.ProcessState.ExitCode())).To(Equal(code), "the exit code of %s", command)
	}
}

// parses wants each baton command in a shell script to have a known name, flags and number of arguments.
func parses(g Gomega, text string) {
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", " ")) {
		line, _, _ = strings.Cut(line, " # ")
		words, err := shellwords.Parse(line)
		if i := slices.Index(words, "baton"); err == nil && i >= 0 && words[i+1] != "completion" {
			root := &cobra.Command{}
			root.AddCommand(commands()...)
			cmd, rest, err := root.Find(words[i+1:])
			g.Expect(err).NotTo(HaveOccurred(), line)
			g.Expect(cmd.ParseFlags(rest)).To(Succeed(), line)
			g.Expect(cmd.ValidateArgs(cmd.Flags().Args())).To(Succeed(), line)
		}
	}
}
