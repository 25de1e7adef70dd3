package main

import (
	"cmp"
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

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/internal/value"
)

const (
	repo     = "../../.."
	tutorial = "tutorial.md"
)

func read(t *testing.T, name string) string {
	text, err := os.ReadFile(filepath.Join(repo, name))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return string(text)
}

var (
	block = regexp.MustCompile("(?ms)^```([^\n]+)\n(.*?)^```")
	link  = regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]+))?\)`)

	heading     = regexp.MustCompile(`(?m)^#+ (.+)`)
	notInAnchor = regexp.MustCompile(`[^\w -]`)
)

// blockChecks says what is done with a block of each language.
var blockChecks = map[string]func(Gomega, string){"yaml": loads, "console": folder(repo).runs, "sh": parses}

// TestTheManual loads each yaml block, runs each console block, parses the baton commands of each sh block, and
// follows each link. The tutorial's blocks need a folder of their own, so TestTheTutorial runs those.
func TestTheManual(t *testing.T) {
	build := exec.CommandContext(t.Context(), "go", "build", "-C", repo, "-o", "bin/", "./specialists/cmd/...")
	output, err := build.CombinedOutput()
	NewWithT(t).Expect(err).NotTo(HaveOccurred(), "%s", output)
	pages, _ := filepath.Glob(repo + "/docs/*.md")
	for _, page := range append(pages, repo+"/README.md") {
		t.Run(filepath.Base(page), func(t *testing.T) {
			g, text := NewWithT(t), read(t, strings.TrimPrefix(page, repo))
			for _, found := range block.FindAllStringSubmatch(text, -1) {
				if check := blockChecks[found[1]]; check != nil && filepath.Base(page) != tutorial {
					check(g, found[2])
				}
			}
			for _, found := range link.FindAllStringSubmatch(text, -1) {
				target := filepath.Join(filepath.Dir(page), cmp.Or(found[1], filepath.Base(page)))
				g.Expect(target).To(BeAnExistingFile())
				if anchor := found[2]; anchor != "" {
					g.Expect(anchors(read(t, strings.TrimPrefix(target, repo)))).To(ContainElement(anchor), found[0])
				}
			}
		})
	}
}

// anchors returns the names by which GitHub links to the headings of a page.
func anchors(page string) (names []string) {
	for _, found := range heading.FindAllStringSubmatch(block.ReplaceAllString(page, ""), -1) {
		names = append(names, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(found[1]), ""), " ", "-"))
	}
	return names
}

// TestTheTutorial does what the page tells its reader to do, in an empty folder. It saves each block that has a title
// under that name, applies each diff block, and runs each console block.
func TestTheTutorial(t *testing.T) {
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip("the tutorial's app needs python3")
	}
	settings := filepath.Join(t.TempDir(), "gitconfig")
	g, reader := NewWithT(t), folder(t.TempDir())
	g.Expect(os.WriteFile(settings, []byte("[user]\nname = Reader\nemail = reader@shop.test\n"), 0o600)).To(Succeed())
	t.Setenv("GIT_CONFIG_GLOBAL", settings)
	t.Setenv("GORACE", "atexit_sleep_ms=0")

	for _, found := range block.FindAllStringSubmatch(read(t, "docs/"+tutorial), -1) {
		language, text := found[1], found[2]
		_, title, isFile := strings.Cut(language, " title=")
		switch {
		case isFile:
			reader.saves(g, strings.Trim(title, `"`), text)
		case language == "diff":
			reader.applies(g, text)
		case language == "console":
			reader.runs(g, text)
		default:
			t.Fatalf("nothing checks a block of %s", language)
		}
	}
}

// A folder is where the reader of a page types its commands.
type folder string

func (f folder) saves(g Gomega, name, text string) {
	path := filepath.Join(string(f), name)
	g.Expect(os.MkdirAll(filepath.Dir(path), 0o750)).To(Succeed())
	g.Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
}

func (f folder) applies(g Gomega, diff string) {
	cmd := exec.Command("git", "-C", string(f), "apply")
	cmd.Stdin = strings.NewReader(diff)
	output, err := cmd.CombinedOutput()
	g.Expect(err).NotTo(HaveOccurred(), "%s%s", diff, output)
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

// runs runs each "$ command" in the folder, and wants the lines below it in its output, where … stands for anything.
// A command with no lines below it must print nothing. The exit code must be 1 if the lines show a failure, and 0 if
// not, unless a following "$ echo $?" shows another.
func (f folder) runs(g Gomega, text string) {
	const echoCode = "echo $?\n"
	steps := strings.Split("\n"+text, "\n$ ")[1:]
	for i, step := range steps {
		if strings.HasPrefix(step, echoCode) {
			continue
		}
		command, shown, _ := strings.Cut(step, "\n")
		code := "0"
		if showsFailure.MatchString(shown) {
			code = "1"
		}
		if i+1 < len(steps) && strings.HasPrefix(steps[i+1], echoCode) {
			code = strings.TrimSpace(strings.TrimPrefix(steps[i+1], echoCode))
		}

		cmd := exec.Command("sh", "-c", command)
		cmd.Dir = string(f)
		output, _ := cmd.CombinedOutput() // The exit code is checked below.
		pattern := "(?s)" + strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(shown)), "…", ".*")
		if shown == "" {
			pattern = "^$"
		}
		g.Expect(string(output)).To(MatchRegexp(pattern), command)
		g.Expect(strconv.Itoa(cmd.ProcessState.ExitCode())).To(Equal(code), "the exit code of %s", command)
	}
}

// parses wants each baton command in a shell script to have a known name, flags and number of arguments.
func parses(g Gomega, text string) {
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", " ")) {
		line, _, _ = strings.Cut(line, " # ")
		words, err := shellwords.Parse(line)
		if i := slices.Index(words, "baton"); err == nil && i >= 0 && i+1 < len(words) && words[i+1] != "completion" {
			root := &cobra.Command{}
			root.AddCommand(commands()...)
			cmd, rest, err := root.Find(words[i+1:])
			g.Expect(err).NotTo(HaveOccurred(), line)
			g.Expect(cmd.ParseFlags(rest)).To(Succeed(), line)
			g.Expect(cmd.ValidateArgs(cmd.Flags().Args())).To(Succeed(), line)
		}
	}
}
