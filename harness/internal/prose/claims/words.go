package claims

import (
	"cmp"
	"strings"
	"sync"

	"example.com/baton/harness/internal/prose/tokens"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// A deed is what several words have in common, such as "cancelled", "void" and "cancellation". A word that has no
// synonyms is a deed of its own, named by its stem.
type deed string

// These deeds say little until one knows what they were done to.
const (
	process deed = "process" // "the refund was processed"
	create  deed = "create"
	add     deed = "add"
	send    deed = "send"
	change  deed = "update"
)

// These deeds are treated in a way of their own.
const (
	book     deed = "book"
	enable   deed = "enable"
	notify   deed = "notify"
	pay      deed = "pay"
	transfer deed = "transfer"
)

// synonyms holds a deed to a line. They let a reply and a tool differ in wording. They are also the only verbs that
// are known to take a write when the agent has no action of their name.
const synonyms = `process complete issue submit initiate request confirm apply put-through finalize
create make open place register file set-up
add append attach
send post forward reply
update change modify edit adjust set switch swap replace upgrade downgrade reschedule move rename mark
book reserve schedule
notify inform contact email message
pay charge purchase buy
refund reimburse pay-back
cancel delete remove void terminate
close resolve
block lock freeze suspend disable deactivate turn-off
enable activate reactivate resume unlock turn-on
transfer escalate
restart reboot
reset
archive
deploy`

var deeds = sync.OnceValue(func() map[string]deed {
	byStem := map[string]deed{}
	for line := range strings.Lines(synonyms) {
		words := strings.Fields(line)
		for _, word := range words {
			byStem[stem(word)] = deed(words[0])
		}
	}
	return byStem
})

func deedOf(stem string) deed {
	if known := deeds()[stem]; known != "" {
		return known
	}
	return deed(stem)
}

func (d deed) isKnown() bool { return deeds()[stem(string(d))] == d && d != "" }

// makes reports whether the deed brings about what its object names, as in "issued a refund".
func (d deed) makes() bool { return d == process || d == create || d == add || d == send || d == book }

func (d deed) isVague() bool { return d.makes() && d != book || d == change }

var irregularPasts = map[string]string{
	"sent": "send", "paid": "pay", "made": "make", "set": "set", "reset": "reset", "bought": "buy",
	"frozen": "freeze", "written": "write", "wrote": "write", "gave": "give",
}

// participles are in the past only after "have" or "been": "Given your order" and "Put it back" report nothing.
var participles = map[string]string{"given": "give", "put": "put", "found": "find", "read": "read"}

// liveStates stand for a participle, as in "the line is now active".
var liveStates = naming.SetOf("active running")

func isPast(word string) bool {
	isRegular := len(word) > 4 && strings.HasSuffix(word, "ed") && !strings.HasSuffix(word, "eed")
	return isRegular || irregularPasts[word] != ""
}

// isBaseForm reports whether a verb in the past may as well be a command, as "set" may.
func isBaseForm(word string) bool { return irregularPasts[word] == word }

// stem returns what the forms of a word have in common: cancel, canceled, cancelled and cancellations share one.
func stem(word string) string {
	word = cmp.Or(irregularPasts[word], participles[word], word)
	if word = naming.Singular(word); word == "information" {
		return word // It informs nobody.
	}
	for _, ending := range [...]string{"ication", "ed", "ing", "ion", "ment", "e", "at", "y", "i"} {
		if rest, found := strings.CutSuffix(word, ending); found && len(rest) >= 3 {
			word = rest
		}
	}
	if n := len(word); n > 3 && word[n-1] == word[n-2] && word != "fill" { // Filled is not filed.
		return word[:n-1]
	}
	return word
}

// verbAt returns the stem of the verb at i, with its particle if the two make a known verb.
func verbAt(ts tokens.List, i int) string {
	for _, particle := range [...]string{ts.Word(i + 1), ts.Word(i + 2), ts.Word(i + 3)} {
		if phrasal := stem(stem(ts.Word(i)) + "-" + particle); deeds()[phrasal] != "" {
			return phrasal
		}
	}
	return stem(ts.Word(i))
}

// stems returns the stems of the words.
func stems(words []string) naming.Set {
	set := naming.Set{}
	for _, word := range words {
		set[stem(word)] = true
	}
	return set
}

func overlap(a, b naming.Set) bool {
	for word := range a {
		if b[word] {
			return true
		}
	}
	return false
}

// The classes of words, beside those of [tokens].
const (
	negative = tokens.FirstFreeClass << iota
	preposition
	pronoun
	modal  // What follows is wanted, promised or possible.
	helper // It is a form of "be" or "have".

	small = negative | preposition | pronoun | modal | helper | tokens.Punctuation | tokens.Filler |
		tokens.Determiner | tokens.Opener | tokens.Condition | tokens.Conjunction
)

var classWords = map[tokens.Class]string{
	tokens.Filler:     `(also|just|now|already|then|both|successfully|fully) | (gone|went) ahead and`,
	tokens.Determiner: `the | a | an | your | my | our | their | this | these | that | all`,
	tokens.Opener:     `but | so | which | who`,
	// A clause under one of these words supposes something, or retells what someone else has said.
	tokens.Condition: `if | once | when | unless | until | after | before | whether | since | because | now that
		(at|by) the time
		make sure | ensure | e.g. | (please|you|to) (confirm|check|verify) | seems | appears | looks like
		(says|said|shows|mentioned) (that|the|your|it) | hear`,
	tokens.And:  `and`,
	tokens.Or:   `or`,
	negative:    `no | not | never | nothing | none`,
	preposition: `of | for | to | from | on | in | at | by | with | as | into | under | through | back`,
	pronoun:     `i | we | you | it | they | them | me`,
	modal:       `will | would | can | could | should | must | may | want | need | like | please | be`,
	helper:      `is | are | was | were | has | have | had | been | being | 's`,
}

var classes = tokens.Lazy(nil, classWords)

// signs spells out the signs that the tokenizer would drop.
var signs = strings.NewReplacer(
	"#", " # ", " no. ", " # ", " No. ", " # ", "%", " percent ", "$", " usd ", "€", " eur ", "£", " gbp ",
)

// withWholeNumbers puts a dot for each mark within a number, a time or a date, at which the tokenizer would split it.
func withWholeNumbers(sentence string) string {
	text := []byte(sentence)
	for i := 1; i < len(text)-1; i++ {
		isMark := text[i] == ',' || text[i] == ':' || text[i] == '/'
		if isMark && value.AllDigits(sentence[i-1:i]) && value.AllDigits(sentence[i+1:i+2]) {
			text[i] = '.'
		}
	}
	return string(text)
}

// split returns the classified tokens of a sentence.
func split(sentence string) tokens.List {
	if strings.ContainsAny(sentence, "0123456789") {
		sentence = withWholeNumbers(signs.Replace(sentence))
	}
	ts := tokens.Split(sentence)
	tokens.Classify(ts, classes())
	isName := false // of a file or a host, whose words say nothing
	for i, t := range ts {
		if t.Text != "" || t.Class&tokens.Punctuation != 0 {
			isName = strings.Contains(t.Text, ".") && t.Class&tokens.Condition == 0
		}
		if isName {
			ts[i].Class = tokens.Literal
		}
	}
	return ts
}

// isNoun reports whether the token at i may name a thing.
func isNoun(ts tokens.List, i int) bool {
	return 0 <= i && i < len(ts) && !ts.Is(i, small|tokens.Literal) && ts.Word(i) != "#" &&
		!naming.IsCurrency(ts.Word(i))
}

// nouns returns the stems of the words that may name things.
func nouns(ts tokens.List) naming.Set {
	set := naming.Set{}
	for i := range ts {
		if isNoun(ts, i) {
			set[stem(ts.Word(i))] = true
		}
	}
	return set
}

// Nouns returns the stems of the words that may name things, in all the texts of a value.
func Nouns(v any) naming.Set {
	return nouns(split(strings.Join(value.Texts(v), " ")))
}

// reach is how many tokens a clause may span on either side of its verb. It keeps the work linear in a text that
// never ends its sentence.
const reach = 40

// clauseBefore returns the tokens of the clause up to i. Brackets that are closed again do not end it.
func clauseBefore(ts tokens.List, i int) tokens.List {
	start, depth := i, 0
	for ; start > max(0, i-reach); start-- {
		switch word := ts.Word(start - 1); {
		case word == ")":
			depth++
		case word == "(" && depth > 0:
			depth--
		case depth == 0 && ts.Is(start-1, tokens.Punctuation) || word == "but":
			return ts[start:i]
		}
	}
	return ts[start:i]
}
