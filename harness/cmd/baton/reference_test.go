package main

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"
	"github.com/spf13/cobra"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/config/scenario"
	"example.com/baton/harness/internal/report"
	"example.com/baton/harness/result"
	"example.com/baton/internal/value"
)

// TestGeneratedPages holds the manual to the code. `make update` writes these pages again.
func TestGeneratedPages(t *testing.T) {
	pages := goldie.New(t, goldie.WithFixtureDir(repo+"/docs"), goldie.WithNameSuffix(".md"))
	pages.Assert(t, "rules", []byte(report.ExplainAll()))

	written, _, _ := strings.Cut(read(t, "docs/reference.md"), "\n## Commands\n")
	var page strings.Builder
	page.WriteString(written + "\n## Commands\n")
	var all []*cobra.Command
	for _, cmd := range commands() {
		all = append(append(all, cmd), cmd.Commands()...)
	}
	for _, cmd := range all {
		usage := cmd.Use
		if cmd.HasParent() {
			usage = cmd.Parent().Use + " " + usage
		}
		fmt.Fprintf(&page, "\n### baton %s\n\n%s.\n", usage, cmd.Short)
		if cmd.Long != "" {
			page.WriteString(cmd.Long + "\n")
		}
		if cmd.HasFlags() {
			fmt.Fprintf(&page, "\n```text\n%s```\n", cmd.Flags().FlagUsages())
		}
		if cmd.Example == "" {
			t.Errorf("%s has no example", cmd.Name())
		}
	}
	seen := map[reflect.Type]string{}
	page.WriteString("\n## Keys of baton.yaml\n")
	keys(&page, "", reflect.TypeFor[project.Project](), seen)
	page.WriteString("\n## Keys of a scenario\n")
	keys(&page, "", reflect.TypeFor[scenario.Scenario](), seen)
	pages.Assert(t, "reference", []byte(page.String()))

	for _, fields := range []reflect.Type{reflect.TypeFor[result.Report](), reflect.TypeFor[result.Result]()} {
		for field := range fields.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if name != "" && name != "-" && !strings.Contains(written, "`"+name+"`") {
				t.Errorf("docs/reference.md lacks the report's field %s", name)
			}
		}
	}
}

// keys writes a table for a mapping, and then one for each mapping inside it that has none yet.
func keys(page *strings.Builder, path string, t reflect.Type, seen map[reflect.Type]string) {
	if path != "" {
		fmt.Fprintf(page, "\n### `%s`\n", path)
	}
	page.WriteString("\n| Key | Meaning |\n|---|---|\n")
	var inner []func()
	for _, key := range value.KeysOf(t) {
		below, held, doc := strings.TrimPrefix(path+"."+key.Name, "."), key.Type, key.Doc
		for slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Map}, held.Kind()) {
			below += map[reflect.Kind]string{reflect.Slice: "[]", reflect.Map: ".NAME"}[held.Kind()]
			held = held.Elem()
		}
		switch {
		case held.Kind() != reflect.Struct || len(value.KeysOf(held)) == 0:
		case seen[held] != "":
			doc += " Its keys are those of `" + seen[held] + "`."
		default:
			seen[held] = below
			inner = append(inner, func() { keys(page, below, held, seen) })
		}
		marks := ""
		if key.Required {
			marks += " (required)"
		}
		if key.Short {
			marks += " (short)"
		}
		fmt.Fprintf(page, "| `%s`%s | %s |\n", key.Name, marks, doc)
	}
	for _, write := range inner {
		write()
	}
}
