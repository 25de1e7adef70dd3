// Package secrets knows what a secret is, and finds and hides secrets in texts and values.
//
// A secret is the value of a variable that is named or shaped like a credential, a value of a well-known shape, a
// credential inside a URL, a connection string or a list of headers, or the value of a field with a name such as
// password. An [Environment] finds those among a run's variables, and a [Redactor] finds the rest and hides them all.
package secrets

import (
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"example.com/baton/internal/value"
)

// Redacted stands where a secret stood.
const Redacted = "[redacted]"

// StandInPrefix starts the text that a recording holds in place of a secret in a model's answer. A number follows it.
// A Redactor takes such a text for a secret, so a replay is judged and reported as the recorded run was.
const StandInPrefix = "baton-recorded-secret-"

const (
	shortestSecret = 3  // anything shorter is found everywhere by chance
	shortestInside = 8  // anything shorter counts only as a word of its own
	shortestLine   = 20 // a shorter line of a secret, such as a closing brace, is no secret by itself
)

// Redactor finds and hides secrets: the ones that it was given, well-known credential shapes and
// card numbers, each of them also in base64 or URL encoding. Its time grows with the text, not with
// the number of secrets. It is safe for concurrent use, and a nil Redactor knows only the shapes.
type Redactor struct {
	// Spare reports that digits which pass for a card number are something else, such as an id.
	// It may be nil. Set it before first use.
	Spare func(digits string) bool
	// IsTestData reports that a value which only its field's name makes suspect is no secret. It may be nil too.
	IsTestData func(text string) bool

	sets   []*secretSet // shared with the redactors that this one was made from
	labels []Labelled
}

// A secretSet holds secrets that are hidden wherever they stand.
type secretSet struct {
	secrets map[string]string // each form of a secret, to the secret
	lengths map[string][]int  // the first bytes of a form, to the lengths of the forms that start so
	starts  [256]bool
	sorted  func() []string // the forms in order
}

func newSecretSet(secrets []string) *secretSet {
	s := &secretSet{secrets: map[string]string{}, lengths: map[string][]int{}}
	s.sorted = sync.OnceValue(func() []string { return slices.Sorted(maps.Keys(s.secrets)) })
	for _, secret := range secrets {
		for _, form := range formsOf(secret) {
			if len(form) < shortestSecret {
				continue
			}
			s.secrets[form], s.starts[form[0]] = secret, true
			if head := form[:shortestSecret]; !slices.Contains(s.lengths[head], len(form)) {
				s.lengths[head] = append(s.lengths[head], len(form))
			}
		}
	}
	return s
}

// orEmpty returns r, or for nil a Redactor that was given no secret.
func (r *Redactor) orEmpty() *Redactor { return cmp.Or(r, empty) }

var empty = &Redactor{}

// Labelled is a secret with the name that it stands beside, as in PGPASSWORD=postgres.
type Labelled struct {
	Label, Secret string
	// IsField says that the label is the name of a field in some data, and not that of a variable.
	IsField bool
}

// Secret is one secret within a text.
type Secret struct {
	Start, End int
	Given      string // the secret as [NewRedactor] got it; empty when it was found by its shape
	Shape      string // otherwise what it looks like, as in "a card number"
	Encoding   string // "base64" or "URL encoding"; empty for plain text
	IsDoubtful bool   // it stands under a name such as password, but may be ordinary words, such as "too short"
}

// In returns the secret itself, without the word "Bearer" or a URL's user name that was found with it. Text is
// the text in which it was found.
func (s Secret) In(text string) string {
	found := text[s.Start:s.End]
	switch {
	case s.Encoding != "":
		return found
	case s.Shape == bearerShape:
		return found[len("Bearer "):]
	case s.Shape == urlPasswordShape:
		_, password, _ := strings.Cut(strings.TrimPrefix(found, "://"), ":")
		return strings.TrimSuffix(password, "@")
	}
	return found
}

// NewRedactor returns a Redactor for these secrets. One of under three bytes is ignored.
func NewRedactor(secrets ...string) *Redactor { return empty.With(secrets...) }

// formsOf lists the ways in which a program may print a secret: as it is, escaped as in JSON, a line at a time, or
// as digits without their grouping.
func formsOf(secret string) []string {
	forms := []string{secret}
	digits := strings.Map(dropGrouping, secret)
	if digits != secret && len(digits) >= shortestInside && value.AllDigits(digits) {
		forms = append(forms, digits)
	}
	if strings.ContainsAny(secret, "\"\\\n\r\t") {
		quoted := value.JSON(secret)
		forms = append(forms, string(quoted[1:len(quoted)-1]))
	}
	if strings.Contains(secret, "\n") {
		for line := range strings.Lines(secret) {
			line = strings.TrimSpace(line)
			if len(line) >= shortestLine {
				forms = append(forms, line)
			}
		}
	}
	return forms
}

// With returns a Redactor that knows more secrets. It shares those of r, however many they are.
func (r *Redactor) With(secrets ...string) *Redactor {
	more := *r.orEmpty()
	if len(secrets) > 0 {
		more.sets = append(slices.Clip(more.sets), newSecretSet(secrets))
	}
	return &more
}

// WithLabelled returns a Redactor that also knows these secrets. It hides each everywhere, but one that may be ordinary
// text only where it follows its label.
func (r *Redactor) WithLabelled(secrets ...Labelled) *Redactor {
	var distinctive []string
	plain := map[Labelled]bool{}
	for _, l := range secrets {
		switch {
		case l.Secret == "":
		case IsPlain(l.Secret) || l.IsField && strings.Contains(l.Secret, " "):
			plain[l] = true
		default:
			distinctive = append(distinctive, l.Secret)
			distinctive = append(distinctive, randomParts(l.Secret)...)
		}
	}
	more := r.With(distinctive...)
	more.labels = slices.Concat(more.labels, slices.SortedFunc(maps.Keys(plain), func(a, b Labelled) int {
		return cmp.Or(cmp.Compare(a.Label, b.Label), cmp.Compare(a.Secret, b.Secret))
	}))
	return more
}

// Join returns a Redactor that knows the secrets of both. Either may be nil.
func (r *Redactor) Join(other *Redactor) *Redactor {
	both, other := r.With(), other.orEmpty()
	both.sets, both.labels = slices.Concat(both.sets, other.sets), slices.Concat(both.labels, other.labels)
	return both
}

// Knows reports whether text is one of the secrets that r was given.
func (r *Redactor) Knows(text string) bool {
	_, known := r.given(text)
	return known
}

func (r *Redactor) given(form string) (secret string, ok bool) {
	for _, set := range slices.Backward(r.orEmpty().sets) {
		if secret, ok = set.secrets[form]; ok {
			break
		}
	}
	return secret, ok
}

// Find returns the secrets in text, in order and without overlap.
func (r *Redactor) Find(text string) []Secret {
	r = r.orEmpty()
	return mergeOverlaps(append(r.findPlain(text), r.findEncoded(text)...))
}

func mergeOverlaps(found []Secret) []Secret {
	if len(found) < 2 {
		return found
	}
	slices.SortStableFunc(found, func(a, b Secret) int { return cmp.Compare(a.Start, b.Start) })
	merged := found[:1]
	for _, secret := range found[1:] {
		if last := &merged[len(merged)-1]; secret.Start < last.End {
			last.End = max(last.End, secret.End)
		} else {
			merged = append(merged, secret)
		}
	}
	return merged
}

func (r *Redactor) findPlain(text string) (found []Secret) {
	for _, set := range r.sets {
		found = append(found, set.find(text)...)
	}
	for _, labelled := range r.labels {
		found = append(found, labelled.find(text)...)
	}
	return slices.Concat(found, r.findNumbers(text), findCredentials(text))
}

func (s *secretSet) find(text string) (found []Secret) {
	for i := 0; i+shortestSecret <= len(text); i++ {
		if !s.starts[text[i]] {
			continue
		}
		for _, length := range s.lengths[text[i:i+shortestSecret]] {
			end := i + length
			if end > len(text) {
				continue
			}
			secret, ok := s.secrets[text[i:end]]
			if ok && (length >= shortestInside || standsAlone(text, i, end)) {
				found = append(found, Secret{Start: i, End: end, Given: secret})
			}
		}
	}
	return found
}

// find returns each place where the secret stands alone after its label.
func (l Labelled) find(text string) (found []Secret) {
	for end := 0; ; {
		i := strings.Index(text[end:], l.Secret)
		if i < 0 {
			return found
		}
		start := end + i
		end = start + len(l.Secret)
		if standsAlone(text, start, end) && l.isIntroducedBy(text[:start]) {
			found = append(found, Secret{Start: start, End: end, Given: l.Secret, IsDoubtful: l.IsField})
		}
	}
}

// isIntroducedBy reports whether a text ends in the label, followed only by quotes, spaces, = or :. A field's secret
// may also follow any name for a secret, as in "my password is" and "set the PIN to".
func (l Labelled) isIntroducedBy(text string) bool {
	const longestGap = 32
	window := text[max(len(text)-len(l.Label)-longestGap, 0):]
	before := strings.TrimRight(window, " \t=:>,\"'\\")
	label := before[max(len(before)-len(l.Label), 0):]
	name := strings.TrimSuffix(strings.TrimSuffix(before, " is"), " to")
	isNamed := l.IsField && name != "" && alphanumeric(name[len(name)-1]) && hasSecretEnding(name)
	return before != window && (strings.EqualFold(label, l.Label) || isNamed)
}

// isLabelled reports whether v, which stands under key, is a labelled secret.
func (r *Redactor) isLabelled(key string, v any) bool {
	return slices.ContainsFunc(r.orEmpty().labels, func(l Labelled) bool {
		return strings.EqualFold(key, l.Label) && value.Text(v) == l.Secret
	})
}

// findCut finds the start of a given secret where a message was shortened in the middle of it, as [value.Short] does.
func (s *secretSet) findCut(text string) (found []Secret) {
	const ellipsis, longestKept = "…", 200
	for from := 0; ; {
		i := strings.Index(text[from:], ellipsis)
		if i < 0 {
			return found
		}
		cut := from + i
		for start := max(from, cut-longestKept); start+shortestSecret < cut; start++ {
			if s.starts[text[start]] && s.startsASecret(text[start:cut]) {
				found = append(found, Secret{Start: start, End: cut})
				break
			}
		}
		from = cut + len(ellipsis)
	}
}

func (s *secretSet) startsASecret(prefix string) bool {
	forms := s.sorted()
	i, _ := slices.BinarySearch(forms, prefix)
	return i < len(forms) && strings.HasPrefix(forms[i], prefix)
}

// Text returns text with each secret replaced by [Redacted]. That includes a given secret whose end was cut off.
func (r *Redactor) Text(text string) string {
	found := r.Find(text)
	for _, set := range r.orEmpty().sets {
		found = append(found, set.findCut(text)...)
	}
	return Replace(text, mergeOverlaps(found), func(Secret) string { return Redacted })
}

// Replace returns text with what substitute returns in the place of each secret that was found in it.
func Replace(text string, found []Secret, substitute func(Secret) string) string {
	if len(found) == 0 {
		return text
	}
	var out strings.Builder
	done := 0
	for _, secret := range found {
		out.WriteString(text[done:secret.Start])
		out.WriteString(substitute(secret))
		done = secret.End
	}
	return out.String() + text[done:]
}

// Writer returns a writer that hides the secrets in each write, including those in its fields. It takes no digits for
// a card number, since it cannot tell them from an id.
func (r *Redactor) Writer(w io.Writer) io.Writer {
	hide := r.With()
	hide.Spare = func(string) bool { return true }
	return writer{hide, w}
}

type writer struct {
	hide *Redactor
	to   io.Writer
}

func (w writer) Write(p []byte) (int, error) {
	text := string(p)
	_, err := io.WriteString(w.to, w.hide.WithFields(text).Text(text))
	return len(p), err
}

// Value returns v with the secrets in its strings, numbers and keys replaced by [Redacted]. It
// copies only what it changes, so it returns v itself when v holds no secret.
func (r *Redactor) Value(v any) any {
	out, _ := r.redact(v)
	return out
}

func (r *Redactor) redact(v any) (out any, changed bool) {
	switch typed := v.(type) {
	case string:
		if text := r.Text(typed); text != typed {
			return text, true
		}
	case json.Number:
		if len(r.Find(string(typed))) > 0 {
			return Redacted, true
		}
	case []any:
		return r.redactList(typed)
	case map[string]any:
		return r.redactObject(typed)
	}
	return v, false
}

func (r *Redactor) redactList(list []any) (out []any, changed bool) {
	out = list
	for i, item := range list {
		if item, differs := r.redact(item); differs {
			if !changed {
				out, changed = slices.Clone(list), true
			}
			out[i] = item
		}
	}
	return out, changed
}

func (r *Redactor) redactObject(object map[string]any) (out map[string]any, changed bool) {
	out = object
	for key, item := range object {
		item, differs := r.redact(item)
		if r.isLabelled(key, item) {
			item, differs = Redacted, true
		}
		if shown := r.Text(key); differs || shown != key {
			if !changed {
				out, changed = maps.Clone(object), true
			}
			delete(out, key)
			out[shown] = item
		}
	}
	return out, changed
}
