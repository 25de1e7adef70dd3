package main

import (
	"fmt"
	"reflect"
	"regexp"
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
	page.WriteString("\nA flag is described under the first command that takes it. `--help` adds examples.\n")
	described := map[string]bool{}
	for _, cmd := range commands() {
		for _, cmd := range append([]*cobra.Command{cmd}, cmd.Commands()...) {
			describeCommand(&page, cmd, described)
			if cmd.Example == "" {
				t.Errorf("%s has no example", cmd.Name())
			}
		}
	}
	seen := map[reflect.Type]string{}
	page.WriteString("\n## Keys of baton.yaml\n")
	keys(&page, reflect.TypeFor[project.Project](), seen)
	page.WriteString("\n## Keys of a scenario\n")
	keys(&page, reflect.TypeFor[scenario.Scenario](), seen)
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

// describeCommand writes a command's section. It only names a flag that has been described in the same words.
func describeCommand(page *strings.Builder, cmd *cobra.Command, described map[string]bool) {
	usage := cmd.Use
	if cmd.HasParent() {
		usage = cmd.Parent().Use + " " + usage
	}
	fmt.Fprintf(page, "\n### baton %s\n\n%s.\n", usage, cmd.Short)
	if cmd.Long != "" {
		page.WriteString(cmd.Long + "\n")
	}
	var own, shared []string
	for line := range strings.Lines(cmd.Flags().FlagUsages()) {
		if words := strings.Join(strings.Fields(line), " "); described[words] {
			shared = append(shared, "`"+flagName.FindString(line)+"`")
		} else {
			own, described[words] = append(own, line), true
		}
	}
	if shared != nil {
		fmt.Fprintf(page, "It takes %s.\n", strings.Join(shared, ", "))
	}
	if own != nil {
		fmt.Fprintf(page, "\n```text\n%s```\n", strings.Join(own, ""))
	}
}

var flagName = regexp.MustCompile(`--[a-z-]+`)

const tableHead = "\n| Key | Meaning |\n|---|---|\n"

// keys writes a table of a file's keys, and then one for all that stands below each of them. seen gives the place at
// which each mapping has been described.
func keys(page *strings.Builder, file reflect.Type, seen map[reflect.Type]string) {
	page.WriteString(tableHead)
	var tables strings.Builder
	for _, key := range value.KeysOf(file) {
		if place, mapping := keyRow(page, "", "", key, seen); mapping != nil {
			fmt.Fprintf(&tables, "\n### `%s`\n%s", place, tableHead)
			keyRows(&tables, place+".", "", mapping, seen)
		}
	}
	page.WriteString(tables.String())
}

// keyRows writes a row for each key of a mapping, followed by the rows of the keys below it.
func keyRows(page *strings.Builder, table, prefix string, mapping reflect.Type, seen map[reflect.Type]string) {
	for _, key := range value.KeysOf(mapping) {
		if field := mapping.Field(key.Index[0]); field.Anonymous && seen[field.Type] != "" {
			if key.Name == value.KeysOf(field.Type)[0].Name {
				fmt.Fprintf(page, "| … | Every key of `%s`. |\n", seen[field.Type])
			}
		} else if place, inner := keyRow(page, table, prefix, key, seen); inner != nil {
			keyRows(page, table, place+".", inner, seen)
		}
	}
}

// keyRow writes a key's row. If the key holds a mapping that is not yet described, it returns that, and its place.
func keyRow(page *strings.Builder, table, prefix string, key value.Key, seen map[reflect.Type]string) (
	place string, mapping reflect.Type,
) {
	place, held, doc := prefix+key.Name, key.Type, key.Doc
	for slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Map}, held.Kind()) {
		place += map[reflect.Kind]string{reflect.Slice: "[]", reflect.Map: ".NAME"}[held.Kind()]
		held = held.Elem()
	}
	switch {
	case held.Kind() != reflect.Struct || len(value.KeysOf(held)) == 0:
	case seen[held] != "":
		doc += " Its keys are those of `" + seen[held] + "`."
	default:
		seen[held], mapping = table+place, held
	}
	marks := ""
	if key.Required {
		marks += " (required)"
	}
	if key.Short {
		marks += " (short)"
	}
	fmt.Fprintf(page, "| `%s`%s | %s |\n", prefix+key.Name, marks, doc)
	return place, mapping
}
