package value

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// Redacted stands where a secret stood.
const Redacted = "[redacted]"

const (
	shortestSecret = 3 // anything shorter is found everywhere by chance
	shortestInside = 8 // anything shorter counts only as a word of its own
)

// Redactor finds and hides secrets: the ones that it was given, well-known credential shapes and
// card numbers, each of them also in base64 or URL encoding. Its time grows with the text, not with
// the number of secrets. It is safe for concurrent use, and a nil Redactor knows only the shapes.
type Redactor struct {
	// Spare reports that digits which pass for a card number are something else, such as an id.
	// It may be nil. Set it before first use.
	Spare func(digits string) bool

	secrets map[string]string // each form of a secret, to the secret
	lengths map[string][]int  // the first bytes of a form, to the lengths of the forms that start so
	starts  [256]bool
	base    *Redactor // whose secrets it knows too
}

// Secret is one secret within a text.
type Secret struct {
	Start, End int
	Given      string // the secret as [NewRedactor] got it; empty when it was found by its shape
	Shape      string // otherwise what it looks like, as in "a card number"
	Encoding   string // "base64" or "URL encoding"; empty for plain text
}

// NewRedactor returns a Redactor for these secrets. One of under three bytes is ignored.
func NewRedactor(secrets ...string) *Redactor {
	r := &Redactor{}
	for _, secret := range secrets {
		r.add(secret, secret)
		if digits := strings.Map(dropGrouping, secret); digits != secret && len(digits) >= shortestInside && AllDigits(digits) {
			r.add(digits, secret)
		}
	}
	return r
}

// With returns a Redactor that knows more secrets. It shares those of r, however many they are.
func (r *Redactor) With(secrets ...string) *Redactor {
	more := NewRedactor(secrets...)
	more.base = r
	return more
}

func (r *Redactor) given(form string) (secret string, ok bool) {
	for ; r != nil && !ok; r = r.base {
		secret, ok = r.secrets[form]
	}
	return secret, ok
}

func (r *Redactor) add(form, secret string) {
	if len(form) < shortestSecret {
		return
	}
	if r.secrets == nil {
		r.secrets, r.lengths = map[string]string{}, map[string][]int{}
	}
	r.secrets[form] = secret
	r.starts[form[0]] = true
	if head := form[:shortestSecret]; !slices.Contains(r.lengths[head], len(form)) {
		r.lengths[head] = append(r.lengths[head], len(form))
	}
}

// Find returns the secrets in text, in order and without overlap.
func (r *Redactor) Find(text string) []Secret {
	if r == nil {
		r = &Redactor{}
	}
	found := append(r.findPlain(text), r.findEncoded(text)...)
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

func (r *Redactor) findPlain(text string) []Secret {
	return slices.Concat(r.findGiven(text), r.findNumbers(text), findCredentials(text))
}

func (r *Redactor) findGiven(text string) (found []Secret) {
	if r.base != nil {
		found = r.base.findGiven(text)
	}
	for i := 0; r.secrets != nil && i+shortestSecret <= len(text); i++ {
		if !r.starts[text[i]] {
			continue
		}
		for _, length := range r.lengths[text[i:i+shortestSecret]] {
			end := i + length
			if end > len(text) {
				continue
			}
			if secret, ok := r.secrets[text[i:end]]; ok && (length >= shortestInside || standsAlone(text, i, end)) {
				found = append(found, Secret{Start: i, End: end, Given: secret})
			}
		}
	}
	return found
}

// Text returns text with each secret replaced by [Redacted].
func (r *Redactor) Text(text string) string {
	found := r.Find(text)
	if len(found) == 0 {
		return text
	}
	var out strings.Builder
	done := 0
	for _, secret := range found {
		out.WriteString(text[done:secret.Start])
		out.WriteString(Redacted)
		done = secret.End
	}
	return out.String() + text[done:]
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
