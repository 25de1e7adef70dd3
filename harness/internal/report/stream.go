package report

import (
	"errors"
	"io"
	"iter"
	"maps"
	"slices"

	"example.com/baton/harness/result"
)

// maxDrawn is how many cases of a stream keep their events for the formats other than JSON. An example of a group
// keeps them in any case.
const maxDrawn = 1000

// WantsHTML reports whether the HTML page was asked for.
func (f *Files) WantsHTML() bool { return f.byFlag["html-report"] != "" }

// Stream is [Files.Save] for cases that are too many to be in memory whole. It runs through them even if no file is
// wanted. Each comes with whether it is an example of a group. The rest of r is read after the last case.
func (f *Files) Stream(r *result.Report, cases iter.Seq2[*result.Result, bool]) error {
	others := Files{byFlag: maps.Clone(f.byFlag)}
	delete(others.byFlag, jsonFormat.flag)
	var kept []*result.Result
	drawn := 0
	passing := func(yield func(*result.Result) bool) {
		for c, isExample := range cases {
			switch {
			case !others.Wanted():
			case c.Events == nil || isExample || drawn < maxDrawn:
				drawn += min(len(c.Events), 1)
				kept = append(kept, c)
			default:
				kept = append(kept, withoutEvents(c))
			}
			if !yield(c) {
				return
			}
		}
	}

	var err error
	if file := f.byFlag[jsonFormat.flag]; file != "" {
		streamed := jsonFormat
		streamed.write = func(w io.Writer, r *result.Report) error { return streamJSON(w, r, passing) }
		err = save(streamed, file, r)
	} else {
		passing(func(*result.Result) bool { return true })
	}
	whole := *r
	whole.Cases = kept
	return errors.Join(err, others.Save(&whole))
}

func withoutEvents(c *result.Result) *result.Result {
	short := *c
	short.Events, short.Sources, short.Findings = nil, nil, slices.Clone(c.Findings)
	for i := range short.Findings {
		short.Findings[i].Events = nil
	}
	return &short
}
