package snapshot

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/secrets"
	"example.com/baton/internal/value"
)

// Transcript is a handoff that was seen in a model request, in the parts that a reviewer reads.
type Transcript struct {
	// Delegation holds the arguments with which the sender passed the work on, by tool.
	Delegation map[string]any
	// IDs and Facts hold what crossed, by name.
	IDs, Facts map[string]any
	// SaidLater names the expected values that the user gave only after the handoff.
	SaidLater []string
	// Tools holds the parameters of each tool that the receiver was offered.
	Tools map[string]any
	// Messages is the request itself. It is shown, and its wording is not compared.
	Messages any
}

const saidLaterKey = "said_later"

// Golden returns the content of handoff.json, with no secret. Each delegation stands under its tool's
// name, so that prose and volatile name an argument as tool.field, as they do for any other tool.
func (t Transcript) Golden(hide *secrets.Redactor) any {
	parts := map[string]any{}
	maps.Copy(parts, t.Delegation)
	parts["ids"], parts["tools"] = t.IDs, t.Tools
	if len(t.Facts) > 0 {
		parts["facts"] = t.Facts
	}
	if len(t.SaidLater) > 0 {
		parts[saidLaterKey], _ = value.From(t.SaidLater) // A list of texts is always JSON.
	}
	// Secrets are hidden first, since one that is split over two lines would not be found.
	messages := inLines(bySpeaker(hide.Value(t.Messages)))
	return value.Set(hide.Value(parts), value.Loc{project.Transcript}, messages)
}

// bySpeaker puts each message's content under a heading, such as "user" or "result get_order".
func bySpeaker(messages any) []any {
	list, _ := messages.([]any)
	headed := make([]any, len(list))
	for i, item := range list {
		message, _ := item.(map[string]any)
		heading := strings.Join(value.Texts([]any{message["role"], message["tool"]}), " ")
		headed[i] = map[string]any{heading: message["content"]}
	}
	return headed
}

// IsInDelegation reports whether a place in the golden of a transcript is an argument that a model wrote.
func IsInDelegation(place string) bool {
	return !slices.Contains([]string{"ids", "facts", "tools", saidLaterKey}, PartOf(place))
}

// PartOf returns the key of a golden under which a place stands.
func PartOf(place string) string {
	first, _, _ := strings.Cut(strings.ReplaceAll(place, "[", "."), ".")
	return first
}

// WithUsedTools returns the golden and the run of a transcript with only those of the receiver's tools that both have,
// and that it called. Any other tool changes no handoff, and the recording shows it. Nor does a new parameter, which
// shows among the writes if it is used.
func WithUsedTools(golden, run *Snapshot, called []string) (*Snapshot, *Snapshot) {
	at := value.Loc{"tools"}
	then, now := value.AsObject(at.In(golden.Handoff)), value.AsObject(at.In(run.Handoff))
	narrowed := func(s Snapshot, tools map[string]any) *Snapshot {
		used := maps.Clone(tools)
		maps.DeleteFunc(used, func(name string, _ any) bool {
			return then[name] == nil || now[name] == nil || !slices.Contains(called, name)
		})
		for name, parameters := range used {
			kept, old := maps.Clone(value.AsObject(parameters)), value.AsObject(then[name])
			maps.DeleteFunc(kept, func(parameter string, _ any) bool { return old[parameter] == nil })
			used[name] = kept
		}
		if tools != nil {
			s.Handoff = value.Set(s.Handoff, at, used)
		}
		return &s
	}
	return narrowed(*golden, then), narrowed(*run, now)
}

// WithoutNullArguments returns the snapshot of a transcript less the arguments that a model passed as null. Under a
// strict schema, that is how it leaves out an optional parameter.
func (s *Snapshot) WithoutNullArguments() *Snapshot {
	isNull := func(_ value.Loc, v any) (any, bool) { return value.Drop, v == nil }
	out := *s
	if s.Handoff != nil {
		out.Handoff = value.Map(s.Handoff, isNull)
	}
	out.Writes = slices.Clone(s.Writes)
	for i, w := range out.Writes {
		if isLocal := w.Result != nil; isLocal && w.Body != nil { // To an API, null may mean "clear this field".
			out.Writes[i].Body = value.Map(w.Body, isNull)
		}
	}
	return &out
}

// SaysLater reports whether the golden of a transcript says that the user gives a value only after the handoff.
func (s *Snapshot) SaysLater(name string) bool {
	return slices.Contains(value.Texts(value.Loc{saidLaterKey}.In(s.Handoff)), name)
}

// Prompt returns the words of the system messages in the golden of a transcript, less their UUIDs and timestamps.
func (s *Snapshot) Prompt() []string {
	prompt := strings.Join(value.Texts(value.Named(value.Loc{project.Transcript}.In(s.Handoff), "system")), " ")
	for _, stamp := range naming.Stamps(prompt) {
		prompt = strings.Replace(prompt, stamp, "", 1)
	}
	return strings.Fields(prompt)
}

// lineWidth is the length at which a text is wrapped. A single word may be longer.
const lineWidth = 100

// inLines returns v with each long text as a list of its lines.
func inLines(v any) any {
	return value.Map(v, func(_ value.Loc, v any) (any, bool) {
		text, isText := v.(string)
		if !isText || len(text) <= lineWidth && !strings.Contains(text, "\n") {
			return nil, false
		}
		lines := []any{}
		for paragraph := range strings.Lines(strings.TrimSpace(text)) {
			lines = append(lines, wrap(paragraph)...)
		}
		return lines, true
	})
}

func wrap(paragraph string) (lines []any) {
	line := ""
	for word := range strings.FieldsSeq(paragraph) {
		if line != "" && utf8.RuneCountInString(line+word) >= lineWidth {
			lines = append(lines, line)
			line = ""
		}
		line = strings.TrimPrefix(line+" "+word, " ")
	}
	return append(lines, line)
}
