package claims

import (
	"maps"
	"slices"
	"strings"

	"example.com/baton/harness/internal/prose/tokens"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// History is the events of a trace, indexed so that the work for one claim does not grow with their number. It is not
// safe for concurrent use.
type History struct {
	// Offered returns the actions that an agent has. It is asked once for each agent.
	Offered func(agent string) []trace.Action
	// Aliases holds the names that a project gives to its operations.
	Aliases map[string][]string
	Events  []trace.Event
	// Senders holds the agents that passed work to another, which may show as no call.
	Senders naming.Set

	actions map[string]map[string]*action // by agent and name
	ops     []string
	calls   map[string][]int // by operation, the events of its calls
	holding map[string][]int // by id, the calls that held it; nil until a claim names an id
	turns   []int            // the events at which the user spoke

	read int // how many events have been read for signs
	// inDocument says that the event being read is a lookup of general prose, such as a policy.
	inDocument bool
	signs      map[deed][]sign // what the agents were shown as done
	asked      map[deed]int    // the first event in which a deed was asked for
}

// A sign is something in a record or in someone's words that tells of a deed.
type sign struct {
	at     int
	things naming.Set
	about  any  // the record or the sentence, for its ids
	isWeak bool // It shows no more than that a record exists or has a timestamp, or it is an aside.
}

// recent is how many of the latest calls of an operation, or signs of a deed, a claim is held against.
const recent = 32

func (h *History) index() {
	if h.calls != nil {
		return
	}
	h.calls, h.actions = map[string][]int{}, map[string]map[string]*action{}
	h.signs, h.asked = map[deed][]sign{}, map[deed]int{}
	for at, e := range h.Events {
		if e.Turn > 0 {
			h.turns = append(h.turns, at)
		}
		if e.Call == nil {
			continue
		}
		if h.calls[e.Call.Op] == nil {
			h.ops = append(h.ops, e.Call.Op)
		}
		h.calls[e.Call.Op] = append(h.calls[e.Call.Op], at)
	}
}

// callsHolding returns the events of the calls that held an id.
func (h *History) callsHolding(id string) []int {
	if h.holding != nil {
		return h.holding[id]
	}
	h.holding = map[string][]int{}
	for at, e := range h.Events {
		if e.Call == nil {
			continue
		}
		for field, leaf := range value.Leaves([]any{e.Call.Request(), e.Call.Response}) {
			if naming.IsIDField(field) {
				held := strings.TrimPrefix(value.Text(leaf), "#")
				h.holding[held] = append(h.holding[held], at)
			}
		}
	}
	return h.holding[id]
}

// actionsOf returns the actions that an agent has, and those that any agent called, by name.
func (h *History) actionsOf(agent string) map[string]*action {
	if h.actions[agent] == nil {
		all := map[string]*action{}
		for _, offered := range h.Offered(agent) {
			all[offered.Name] = newAction(offered, h.Aliases[offered.Name])
		}
		for _, op := range h.ops {
			if first := h.Events[h.calls[op][0]].Call; all[op] == nil {
				called := trace.Action{Name: op, Writes: first.Write || first.Preview, MayOnlyRead: first.MayOnlyRead}
				all[op] = newAction(called, h.Aliases[op])
			}
		}
		h.actions[agent] = all
	}
	return h.actions[agent]
}

// turnAround returns the events at which the user last spoke before an event, and next spoke after it.
func (h *History) turnAround(at int) (start, end int) {
	i, _ := slices.BinarySearch(h.turns, at)
	start, end = 0, len(h.Events)
	if i > 0 {
		start = h.turns[i-1]
	}
	if i < len(h.turns) {
		end = h.turns[i]
	}
	return start, end
}

// latest returns the last few of the sorted events that come before an end.
func latest(events []int, end int) []int {
	i, _ := slices.BinarySearch(events, end)
	return events[max(0, i-recent):i]
}

// readUpTo notes the signs and the wishes in the events before an end.
func (h *History) readUpTo(end int) {
	for ; h.read < end; h.read++ {
		e := h.Events[h.read]
		h.inDocument = e.Call != nil && isDocument(e.Call)
		switch {
		case e.Kind == trace.Given:
			h.readValue(e.Value, nil, nil)
		case e.Call == nil || e.Call.Preview:
		case e.Call.Fault == "" || strings.Contains(e.Call.Problem, "already"):
			op := naming.Words(e.Call.Op)
			h.readValue(e.Call.Response, op, value.Texts(e.Call.Request()))
			if naming.EffectOfName(e.Call.Op) == naming.Reads && !value.Blank(e.Call.Response) {
				h.noteRecord(naming.RecordOfTool(e.Call.Op), e.Call.Response)
			}
		}
	}
}

// isDocument reports whether a lookup returned several sentences, and no record.
func isDocument(call *trace.Call) bool {
	const fewestSentences = 4
	sentences := 0
	for field, leaf := range value.Leaves([]any{call.Request(), call.Response}) {
		if call.Write || naming.IsIDField(field) {
			return false
		}
		sentences += strings.Count(value.AsString(leaf)+" ", ". ")
	}
	return sentences >= fewestSentences
}

// isEvent reports whether a document's sentence, with this clause before its verb, tells of something that happened.
// A rule does not: "Cancelled orders are refunded in full."
func isEvent(before, sentence tokens.List) bool {
	return before.Index("was") >= 0 || before.Index("were") >= 0 || before.Index("been") >= 0 ||
		idsIn(sentence) != nil || sentence.Is(0, tokens.Literal)
}

func (h *History) note(d deed, s sign) {
	// Some record or other has always been created, sent or changed. But one lone sentence is the tool's own word.
	call := h.Events[h.read].Call
	isOfRecord := call != nil && naming.IsRead(call.Op) && !isOneSentence(call.Response)
	s.at, s.isWeak = h.read, s.isWeak || d.isVague() && isOfRecord
	h.signs[d] = append(h.signs[d], s)
}

func isOneSentence(result any) bool {
	text := value.AsString(result)
	return strings.HasSuffix(text, ".") && !strings.Contains(text, ". ") && !strings.ContainsAny(text, ":\n")
}

// noteRecord notes that a record of some kind exists. A refund that exists was made, whoever asks.
func (h *History) noteRecord(kind string, record any) {
	d := deedOf(stem(kind))
	isWeak := !d.isKnown() || d.makes() || d == notify
	h.note(d, sign{things: naming.Set{stem(kind): true}, about: record, isWeak: isWeak})
}

// readValue reads what an agent was given, or the result of an operation with these words in its name. A result may
// echo the texts of its request, which are the agent's own words.
func (h *History) readValue(v any, op, echoes []string) {
	var read func(v any, path []string, record any)
	read = func(v any, path []string, record any) {
		switch v := v.(type) {
		case map[string]any:
			if v["role"] == "system" {
				return // A prompt may spell out the words in which to report an action.
			}
			for key, inner := range v {
				words := naming.Words(key)
				h.readField(words, inner, path, v)
				read(inner, slices.Concat(path, words), v)
			}
		case []any:
			for _, inner := range v {
				read(inner, path, record)
			}
		case string:
			if !strings.Contains(v, " ") || !slices.Contains(echoes, v) {
				h.readText(v, path, record, op == nil)
			}
		}
	}
	read(v, op, nil)
}

// readField notes a field that tells of a deed by its name, as refunded: true and refund_id do.
func (h *History) readField(words []string, v any, path []string, record map[string]any) {
	if len(words) == 0 || !isSet(v) {
		return
	}
	last := words[len(words)-1]
	if i := slices.IndexFunc(words, isPast); i >= 0 {
		d := deedOf(stem(words[i])) // A timetable, too, has a scheduled_time.
		h.note(d, sign{things: thingsOf(path, record), about: record, isWeak: d.isVague() || d == book && v != true})
	}
	switch text, isText := v.(string); {
	case last == "id" && len(words) > 1:
		h.noteRecord(words[len(words)-2], record)
	case last == "type" && isText:
		h.noteRecord(strings.ToLower(text), nil)
	case naming.Singular(last) != last && !value.IsLeaf(v):
		h.noteRecord(last, v)
	}
}

func isSet(v any) bool {
	return !value.Blank(v) && v != false && value.Text(v) != "0" && value.Text(v) != "0.0"
}

// thingsOf returns the words by which a record is known: those of the way to it, and of its fields.
func thingsOf(path []string, record any) naming.Set {
	things := stems(path)
	for key, v := range value.AsObject(record) {
		if v != false { // An active line with roaming_enabled: false shows no roaming.
			maps.Copy(things, stems(naming.Words(key)))
		}
	}
	return things
}

// readText notes each verb in the past that its clause does not deny, suppose or wish for. In what the agent was
// given, any other verb is one that it was asked for.
func (h *History) readText(text string, path []string, record any, isGiven bool) {
	for _, sentence := range tokens.Sentences(text) {
		ts := split(sentence)
		for i := range ts {
			isDone := tellsOfPast(ts, i)
			if !isNoun(ts, i) || !isDone && !isGiven {
				continue
			}
			d, before := deedOf(verbAt(ts, i)), clauseBefore(ts, i)
			isWish := !isDone || before.Has(modal) && !before.Has(helper) || ts.Is(i-1, modal)
			isVerb := isDone || mayBeCommand(ts, i)
			if _, has := h.asked[d]; isGiven && isWish && isVerb && !has {
				h.asked[d] = h.read
			}
			isDenied := before.Has(negative) || ts.Word(i+1) == ":" && (ts.Is(i+2, negative) || ts.Word(i+2) == "false")
			if isWish || isDenied || isSupposed(before) {
				continue
			}
			s := sign{things: stems(path), about: []any{record, sentence}}
			s.isWeak = isGiven && isAside(ts, i, sentence) || h.inDocument && !isEvent(before, ts)
			if !d.isVague() {
				s.things = thingsOf(path, record)
			}
			maps.Copy(s.things, nouns(ts[max(0, i-reach):min(len(ts), i+reach)]))
			h.note(d, s)
			for _, noun := range [...]string{stem(mainNoun(clauseAfter(ts, i))), stem(mainNoun(before))} {
				if d.makes() && ts.Word(i) != "requested" && deedOf(noun).isKnown() {
					h.note(deedOf(noun), s) // "Refund issued" and "sent_email" tell of their nouns.
				}
			}
		}
	}
}

// tellsOfPast reports whether the word at i says that something was done. "Set" and "reset" may as well ask for it.
func tellsOfPast(ts tokens.List, i int) bool {
	word := ts.Word(i)
	isCommand := isBaseForm(word) && mayBeCommand(ts, i) && (clauseBefore(ts, i).Index("i") < 0 || ts.Word(i-1) == "to")
	return isPast(word) && !isCommand || liveStates[word]
}

// mayBeCommand reports whether the word at i stands where a request has its verb.
func mayBeCommand(ts tokens.List, i int) bool {
	return ts.StartsClause(i) || ts.Is(i-1, modal|pronoun) || ts.Word(i-1) == "to" || ts.Word(i-2) == "let"
}

// isAside reports whether a verb in the past cannot be about the agent's work on this request. It is quoted or
// asked about, tells what others did, or describes a thing that is only wanted: "set up a scheduled payment".
func isAside(ts tokens.List, i int, sentence string) bool {
	start := i
	for start > i-2 && isNoun(ts, start-1) && strings.HasSuffix(ts.Word(start-1), "ing") {
		start--
	}
	isWanted := ts.Word(start-1) == "a" || ts.Word(start-1) == "an"
	isOthers := ts.Word(i-1) == "they" || ts.Word(i+1) == "me" && clauseBefore(ts, i).Index("you") < 0
	isQuoted := !strings.Contains(strings.ToLower(withoutQuotations(sentence)), ts.Word(i))
	return isWanted || isOthers || isQuoted || ts.Word(len(ts)-1) == "?"
}
