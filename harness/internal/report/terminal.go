package report

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"example.com/baton/harness/result"
)

// Options says what a [Terminal] shows.
type Options struct {
	Command string // what reruns a case, once its quoted pattern is added; may be empty
	Total   int    // how many cases will come
	Verbose bool   // show every case, with its timeline
}

// Terminal shows a run as it goes. On a terminal it uses colour, unless NO_COLOR is set, and keeps
// a progress line; anywhere else it writes plain text. It is for one goroutine at a time.
type Terminal struct {
	w            io.Writer
	options      Options
	live, colour bool

	tally  tally
	done   int
	held   int       // cases that have ended, and that will be shown at the end of the run
	drawn  time.Time // when the progress line was drawn; zero if it is not on the screen
	causes causes
	shared int // the cases whose cause an earlier case had too
}

const (
	red, green, yellow = "31", "32", "33"
	clearLine          = "\r\x1b[K"
)

var statusColours = map[result.Status]string{
	result.Passed: green, result.Failed: red,
	result.Known: yellow, result.Stale: yellow, result.Errored: yellow, result.Skipped: yellow,
}

// NewTerminal returns a Terminal that writes to w.
func NewTerminal(w io.Writer, options Options) *Terminal {
	file, isFile := w.(*os.File)
	live := isFile && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
	t := &Terminal{
		w: w, options: options, live: live, colour: live && os.Getenv("NO_COLOR") == "",
		tally: tally{},
	}
	t.progress()
	return t
}

// Case shows one finished case. One that passed says nothing, unless it has [Notes]. Nor does one that failed
// for the same cause as an earlier case, or a stale one: [Terminal.Finish] counts those.
func (t *Terminal) Case(r *result.Result) {
	t.Count(r)
	if r.Status == result.Stale && !t.options.Verbose {
		t.progress()
		return
	}
	example := ""
	if !isAudited(r) { // An audit chooses the cases that it shows.
		example = t.causes.add(r)
	}
	if example != "" {
		t.shared++
	}
	passed := r.Status.IsGreen()
	body := t.body(r, example)
	if r.Status != result.Skipped && (body != "" || !passed && example == "" || t.options.Verbose) {
		word, rest, _ := strings.Cut(heading(r), " ")
		if !passed || t.options.Verbose {
			body += "\n"
		}
		t.print(t.paint(statusColours[r.Status], word) + " " + rest + "\n" + body)
	}
	t.progress()
}

// HeldBack counts a case that has ended, and that [Terminal.Case] will be given at the end of the run.
func (t *Terminal) HeldBack() {
	t.held++
	t.progress()
}

// body returns what stands under a case's heading. example is the earlier case with the same cause, if there is one.
func (t *Terminal) body(r *result.Result, example string) string {
	var b block
	if t.options.Verbose {
		b.timeline(r)
		b.add("python", strings.Join(r.Starts, "\n"))
		b.add("cost", Table(costTable([]*result.Result{r})))
	}
	b.notes(r)
	if r.Status.IsGreen() {
		if t.options.Verbose {
			b.add("facts", Table(r.Table))
		}
		return b.String()
	}
	if example != "" && !t.options.Verbose {
		if len(b.lines) > 0 {
			b.add("cause", "the same as in "+example)
		}
		return b.String()
	}
	var why block
	why.evidence(r, t.options.Command)
	if t.options.Verbose {
		return b.String() + "\n" + why.String()
	}
	return b.String() + why.String()
}

// Finish sums up the run. Its last line starts with PASSED only if there were cases and all are green.
func (t *Terminal) Finish(r *result.Report) {
	t.sumUpCauses()
	if stale := staleText(r); stale != "" {
		t.print(stale + "\n")
	}
	var b block
	if r.Models != "" || t.options.Verbose && len(r.Cases) > 1 {
		b.add("cost", Table(costTable(r.Cases)))
	}
	b.remarks(r)
	t.print(b.indented(""))
	t.conclude(r, headline(r.Cases))
}

// sumUpCauses lists the causes of the failures, if any has more than one case.
func (t *Terminal) sumUpCauses() {
	if t.shared == 0 {
		return
	}
	title := "Failures by cause:"
	if !t.options.Verbose {
		title = "Failures by cause. The first case of each is shown above, and --verbose shows every case."
	}
	var b block
	b.causes(t.causes.mostFrequentFirst())
	t.print(title + "\n" + b.String() + "\n")
}

// Count counts a case without showing it.
func (t *Terminal) Count(r *result.Result) {
	t.done++
	t.tally[r.Status]++
}

// Sum ends an audit, of which r holds only some cases: at least one of each status that occurred.
func (t *Terminal) Sum(r *result.Report, work string) {
	if r.Groups != nil {
		t.print(groupTable(r.Groups) + "\n")
	}
	var b block
	for _, warning := range r.Warnings {
		b.add("warning", warning)
	}
	t.print(b.indented(""))
	t.conclude(r, t.tally.inWords(notJudged)+", "+work)
}

func (t *Terminal) conclude(r *result.Report, counts string) {
	word := t.paint(red, "FAILED")
	switch {
	case allPassed(r):
		word = t.paint(green, "PASSED")
	case isOnlyStale(r):
		word = t.paint(yellow, "STALE") + " "
	}
	t.print(fmt.Sprintf("%s   %s, in %.2fs\n", word, counts, r.Seconds))
}

func (t *Terminal) print(text string) {
	if !t.drawn.IsZero() {
		text = clearLine + text
		t.drawn = time.Time{}
	}
	fmt.Fprint(t.w, text)
}

// progress redraws its line at most twenty times a second.
func (t *Terminal) progress() {
	if !t.live || t.options.Total == 0 || time.Since(t.drawn) < 50*time.Millisecond {
		return
	}
	line := fmt.Sprintf("%d/%d", min(t.done+t.held, t.options.Total), t.options.Total)
	if t.done > 0 {
		line += "  " + t.tally.inWords(erroredName())
	}
	t.print(line)
	t.drawn = time.Now()
}

func (t *Terminal) paint(colour, text string) string {
	if !t.colour {
		return text
	}
	return "\x1b[1;" + colour + "m" + text + "\x1b[0m"
}
