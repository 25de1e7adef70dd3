package reply

import (
	"encoding/json"
	"slices"
	"strings"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// A writeEffect is what a write's name, path and arguments say that it does.
type writeEffect struct {
	inert   bool       // The name starts with a verb such as "check" or "calculate".
	actions naming.Set // The names of the actions.
	stems   naming.Set // The stems of the words in the name.
	named   naming.Set // The things in the name and the path.
	things  naming.Set // Those things, and the things in the names of the arguments that are no ids.
	linked  naming.Set // The things whose ids are arguments.
	values  naming.Set // The words of the arguments that are no prose.
}

func newWriteEffect() writeEffect {
	return writeEffect{
		actions: naming.Set{}, stems: naming.Set{}, named: naming.Set{},
		things: naming.Set{}, linked: naming.Set{}, values: naming.Set{},
	}
}

// commandFields hold the real operation of a call such as run_command.
var commandFields = naming.SetOf("command cmd action operation op query sql script mutation")

func effectOf(w Write) writeEffect {
	e := newWriteEffect()
	api, name := "", w.Name
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
		api, name = name[:dot], name[dot+1:]
	}
	words := naming.Words(name)
	if len(words) == 1 {
		// In refunds.create, the first part names the thing.
		words = slices.Concat(words, []string{"the"}, naming.Words(api))
	}
	e.readName(words)
	e.inert = len(e.actions) == 0 && len(words) > 0 && observingVerbs[words[0]]
	e.readPath(w.Method, w.URL)
	value.Walk(dataOf(w.Request), func(at value.Loc, v any) bool {
		e.readField(at.Field())
		text, _ := v.(string)
		if number, isNumber := v.(json.Number); isNumber {
			text = string(number)
		}
		words := naming.Words(text[:min(len(text), maxCommandBytes)])
		if commandFields[at.Field()] {
			e.readCommand(words)
		} else if strings.Count(text, " ") > maxValueSpaces {
			return true
		}
		for _, word := range words {
			e.values[thingOf(word)] = true
		}
		return true
	})
	return e
}

const (
	maxCommandBytes = 400
	maxValueSpaces  = 3 // A text with more is prose, which may speak of anything.
)

var observingVerbs = naming.SetOf(`check calculate compute validate verify preview estimate think view show describe
	count quote get list search find lookup read fetch retrieve can is has simulate`)

// readField notes the things in an argument's name.
func (e *writeEffect) readField(field string) {
	things := e.things
	if naming.IsIDField(field) {
		things = e.linked
	}
	for _, word := range naming.Words(field) {
		things[thingOf(word)] = true
	}
	if e.stems[verbStem("transfer")] && naming.QuantityOf(field).IsMoney() {
		e.actions[actTransfer] = true // So transfer_to_savings moves money, and transfer_to_sales does not.
	}
}

// readName notes the action that an operation's name gives, or each of them in "cancel_and_refund".
func (e *writeEffect) readName(words []string) {
	if and := slices.Index(words, "and"); and >= 0 {
		e.readName(words[and+1:])
		words = words[:and]
	}
	lexicon := claimWords()
	var verb *action
	verbAt, head := -1, ""
	for i, word := range words {
		e.stems[verbStem(word)] = true
		e.named[thingOf(word)], e.things[thingOf(word)] = true, true
		found := lexicon.byVerb[verbStem(word)]
		if i+1 < len(words) && particles[words[i+1]] && lexicon.byVerb[plainVerb(word, words[i+1])] != nil {
			found = lexicon.byVerb[plainVerb(word, words[i+1])]
		}
		if i == 0 && found == nil && observingVerbs[word] {
			return
		}
		// In order_cancel, the first word is the thing.
		overrules := verbAt == 0 && i == len(words)-1 && !slices.Contains(words, "the") &&
			lexicon.byNoun[words[0]] != nil && isOnlyVerb(word)
		if found != nil && (verb == nil && (i == 0 || !isPastForm(word)) || overrules) {
			verb, verbAt = found, i
		}
	}
	for i, word := range words {
		if claimPrepositions[word] && head != "" {
			break
		}
		if i != verbAt && word != "request" {
			head = naming.Singular(word)
		}
	}
	named := lexicon.byNoun[head]
	switch {
	case verb == nil:
		if named != nil && len(words) == 1 {
			e.actions[named.name] = true
		}
		return
	case verb.name == actHandOver && words[verbAt] == "transfer" && !slices.Contains(words, "to"):
		e.actions[actTransfer] = true
	case words[verbAt] == "draft":
	case named != nil && (verb.name == actProcess || verb.name == actCreate || verb.name == actSend):
		e.actions[named.name] = true
		if isMessage(named) {
			e.actions[actSend] = true
		}
	}
	e.actions[verb.name] = true
}

func isOnlyVerb(word string) bool {
	lexicon := claimWords()
	return lexicon.byNoun[word] == nil && lexicon.things[word] == "" && !vagueThings[word] || word == "update"
}

var methodVerbs = map[string]string{"POST": "create", "PUT": "update", "PATCH": "update", "DELETE": "delete"}

// readPath notes the things in a path. If the name gave no action, the method and the last step give one.
func (e *writeEffect) readPath(method, url string) {
	path, _, _ := strings.Cut(url, "?")
	if _, rest, found := strings.Cut(path, "://"); found {
		_, path, _ = strings.Cut(rest, "/")
	}
	var last []string
	for step := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' || r == ':' }) {
		if strings.ContainsAny(step, "0123456789") {
			continue
		}
		last = naming.Words(step)
		for _, word := range last {
			e.named[thingOf(word)], e.things[thingOf(word)] = true, true
		}
	}
	if len(e.actions) > 0 || len(last) == 0 || methodVerbs[method] == "" {
		return
	}
	if method == "POST" && naming.Singular(last[len(last)-1]) == last[len(last)-1] || len(last) > 1 {
		e.readName(last)
	}
	if len(e.actions) == 0 {
		e.readName(append([]string{methodVerbs[method]}, last...))
	}
}

// readCommand notes the first action in a command such as "kubectl rollout undo" or "mutation { createRefund".
func (e *writeEffect) readCommand(words []string) {
	const reach = 4
	for i, word := range words[:min(len(words), reach)] {
		if observingVerbs[word] || word == "select" || word == "query" || word == "echo" {
			return
		}
		if claimWords().byVerb[verbStem(word)] != nil {
			e.readName(words[i:min(len(words), i+2)])
		}
	}
}
