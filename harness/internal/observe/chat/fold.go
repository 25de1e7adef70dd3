package chat

import (
	"errors"
	"fmt"
	"maps"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"example.com/baton/internal/value"
)

// Folded is a stream in a form that is short, and in which each text is whole, so that it can be read and searched for
// secrets. It loses nothing but padding: [Format.Unfold] gives back the same events, known fields or not.
type Folded struct {
	// Runs holds the events. The first that has a piece of a text holds all of that text, and the later ones hold "".
	Runs []Run
	// Cuts gives the length of each piece in characters, in the order of the stream.
	Cuts []int
}

// Run is an event, and how many more like it came straight after it.
type Run struct {
	Event
	Repeats int
}

// delta is one piece of a text that arrives in several events.
type delta struct {
	// text tells the texts of one stream apart, such as the answer and the arguments of each call.
	text  string
	at    jsontext.Pointer
	piece string
}

// appendDelta appends the piece under holder[key], if there is one. The holder stands at a JSON pointer.
func appendDelta(deltas []delta, text, at string, holder object, key string) []delta {
	piece, isText := holder[key].(string)
	if !isText {
		return deltas
	}
	return append(deltas, delta{text: text + " " + key, at: jsontext.Pointer(at + "/" + key), piece: piece})
}

const (
	// counterField numbers the events of a stream in some formats.
	counterField = "sequence_number"
	// maxEvents is the most events that a folded stream may stand for.
	maxEvents = 1 << 20
)

// paddingFields hold random text, with which OpenAI and Bedrock hide the length of a piece.
var paddingFields = []string{"obfuscation", "p"}

// Fold returns a stream in its folded form.
func (f *Format) Fold(events []Event) Folded {
	var folded Folded
	texts := map[string][]byte{}
	for _, e := range events {
		for _, d := range f.codec.deltas(e.decoded) {
			texts[d.text] = append(texts[d.text], d.piece...)
			folded.Cuts = append(folded.Cuts, utf8.RuneCountInString(d.piece))
		}
	}
	var previous Event
	for _, e := range events {
		emptied := f.fill(e, func(delta) string { return "" })
		if len(f.codec.deltas(e.decoded)) > 0 && follows(previous, emptied) {
			folded.Runs[len(folded.Runs)-1].Repeats++
		} else {
			folded.Runs = append(folded.Runs, Run{Event: f.fill(e, func(d delta) string {
				whole := string(texts[d.text])
				delete(texts, d.text)
				return whole
			})})
		}
		previous = emptied
	}
	return folded
}

// fill returns e with a new piece in the place of each that it has.
func (f *Format) fill(e Event, piece func(delta) string) Event {
	replacements := map[jsontext.Pointer]jsontext.Token{}
	for _, d := range f.codec.deltas(e.decoded) {
		replacements[d.at] = jsontext.String(piece(d))
	}
	return e.WithData(replaceAt(e.Data, replacements))
}

// follows reports whether next is the same as previous, apart from its padding and a counter that is one higher.
func follows(previous, next Event) bool {
	previous = advance(previous, 1)
	a, b := with(previous.decoded, nil), with(next.decoded, nil)
	for _, key := range paddingFields {
		if a[key] != nil && b[key] != nil {
			b[key] = a[key]
		}
	}
	return previous.Name == next.Name && maps.EqualFunc(a, b, value.Equal)
}

// advance returns e as it would be so many events later.
func advance(e Event, by int) Event {
	if by == 0 || e.decoded[counterField] == nil {
		return e
	}
	counter := jsontext.Int(int64(count(e.decoded[counterField]) + by))
	return e.WithData(replaceAt(e.Data, map[jsontext.Pointer]jsontext.Token{"/" + counterField: counter}))
}

// Unfold is the reverse of [Format.Fold]. If a text has been given another length since, its last piece makes up the
// difference.
func (f *Format) Unfold(folded Folded) ([]Event, error) {
	texts := map[string][]rune{}
	lastCut := map[string]int{} // the place in Cuts of each text's last piece that is not empty
	events, cuts := 0, 0
	for _, run := range folded.Runs {
		if run.Repeats < 0 || run.Repeats >= maxEvents-events {
			return nil, fmt.Errorf("a stream must have 1 to %d events", maxEvents)
		}
		events += 1 + run.Repeats
		deltas := f.codec.deltas(run.decoded)
		for _, d := range deltas {
			texts[d.text] = append(texts[d.text], []rune(d.piece)...)
		}
		for i := range len(deltas) * (1 + run.Repeats) {
			if cuts == len(folded.Cuts) || folded.Cuts[cuts] < 0 {
				return nil, errors.New("a stream's cuts do not fit its events")
			}
			name := deltas[i%len(deltas)].text
			if _, seen := lastCut[name]; !seen || folded.Cuts[cuts] > 0 {
				lastCut[name] = cuts
			}
			cuts++
		}
	}

	cuts = 0
	nextPiece := func(d delta) string {
		rest := texts[d.text]
		length := min(folded.Cuts[cuts], len(rest))
		if cuts == lastCut[d.text] {
			length = len(rest)
		}
		cuts++
		texts[d.text] = rest[length:]
		return string(rest[:length])
	}
	unfolded := make([]Event, 0, events)
	for _, run := range folded.Runs {
		for n := range 1 + run.Repeats {
			unfolded = append(unfolded, advance(f.fill(run.Event, nextPiece), n))
		}
	}
	return unfolded, nil
}
