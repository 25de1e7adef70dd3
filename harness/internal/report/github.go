package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/baton/harness/result"
	"example.com/baton/internal/value"
)

// GitHub shows ten errors and ten warnings of a step, drops the rest unseen, and cuts long messages.
const (
	maxAnnotations = 10
	maxAnnotation  = 4000
)

// writeAnnotations writes GitHub Actions workflow commands: one error for each line that a case
// fails at, however many cases do, one for all the stale cases, and the run's warnings.
func writeAnnotations(w io.Writer, r *result.Report) error {
	if stale := staleText(r); stale != "" {
		title := "Baton: stale, since " + changeTitle(r.Changes[0])
		annotate(w, "error", []string{stale}, func(text string) (properties, message string) {
			return property("title", cut(title, 200)), text
		})
	}
	if r.Groups != nil {
		annotateGroups(w, r)
	} else {
		annotatePlaces(w, r)
	}
	annotate(w, "warning", r.Warnings, func(warning string) (properties, message string) {
		return property("title", "Baton"), safe(warning)
	})
	return nil
}

// annotateGroups writes one error for each group of an audit, with its first example.
func annotateGroups(w io.Writer, r *result.Report) {
	examples := map[string]*result.Result{}
	for _, c := range firstExamples(r) {
		examples[c.ID] = c
	}
	annotate(w, "error", r.Groups, func(g result.Group) (properties, message string) {
		message = safe("Examples: " + series(g.Examples))
		if first := examples[g.Examples[0]]; first != nil {
			message += "\n" + Failure(first, r.Command)
		}
		return property("title", cut("Baton: "+groupTitle(g), 200)), message
	})
}

func annotatePlaces(w io.Writer, r *result.Report) {
	places := groupBy(slices.Concat(each(r.Cases, failuresOf)...), func(f failureAt) value.Pos { return f.line })
	annotate(w, "error", places, func(failures []failureAt) (properties, message string) {
		cases := slices.Compact(failures)
		at, first := cases[0].line, cases[0].of
		message = Failure(first, r.Command)
		if len(cases) > 1 {
			message = fmt.Sprintf("%d cases fail at this line. The first:\n%s", len(cases), message)
		}
		properties = property("title", cut("Baton: "+summary(first), 200))
		if at.File != "" {
			properties += "," + property("file", inRepository(r, at.File)) + fmt.Sprintf(",line=%d", max(at.Line, 1))
		}
		return properties, message
	})
}

// A failureAt is one line that a case fails at.
type failureAt struct {
	line value.Pos
	of   *result.Result
}

func failuresOf(c *result.Result) []failureAt {
	if c.Status != result.Failed && c.Status != result.Errored {
		return nil
	}
	findings := unwaived(c)
	if len(findings) == 0 {
		findings = []result.Finding{{Pos: c.Pos}}
	}
	return each(findings, func(f result.Finding) failureAt {
		at := cmp.Or(f.Pos, c.Pos)
		return failureAt{value.Pos{File: at.File, Line: at.Line}, c}
	})
}

// annotate writes as many items as GitHub shows. If there are more, the last one says so.
func annotate[T any](w io.Writer, level string, items []T, describe func(T) (properties, message string)) {
	for i, item := range items {
		if i == maxAnnotations-1 && len(items) > maxAnnotations {
			fmt.Fprintf(w, "::%s title=Baton::… and %d more, in the log and the reports\n", level, len(items)-i)
			return
		}
		properties, message := describe(item)
		message = strings.NewReplacer("%", "%25", "\n", "%0A").Replace(cut(strings.TrimSpace(message), maxAnnotation))
		fmt.Fprintf(w, "::%s %s::%s\n", level, properties, message)
	}
}

func property(name, text string) string {
	return name + "=" + strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C").Replace(safe(text))
}
