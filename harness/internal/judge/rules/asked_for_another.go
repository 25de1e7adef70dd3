package rules

import (
	"slices"
	"strings"

	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

var (
	anotherWords = naming.SetOf("other another more second again")
	// smallWords may stand between a verb and one of those.
	smallWords = naming.SetOf("a an the my our me us it that one some")
)

// askedForAnother finds where the user follows a tool's verb with one of [anotherWords], and returns all they say from
// that word on: "another milk" for "Add another milk". It returns nil if they do not.
func askedForAnother(turns []any, tool string) []string {
	verb := naming.FirstWord(naming.Unqualified(tool))
	endsClause := func(r rune) bool { return strings.ContainsRune(".,;:!?\n", r) }
	clauses := strings.FieldsFunc(strings.Join(value.Texts(turns), "\n"), endsClause)
	for i, clause := range clauses {
		words := naming.Words(clause)
		at := slices.Index(words, verb)
		if at < 0 || asideWords.HasAny(words[:at]) || slices.Contains(words[:at], "why") {
			continue
		}
		rest := words[at+1:]
		for len(rest) > 0 && smallWords[rest[0]] {
			rest = rest[1:]
		}
		if len(rest) > 0 && anotherWords[rest[0]] {
			return append(rest, naming.Words(strings.Join(clauses[i+1:], " "))...)
		}
	}
	return nil
}

// asksForOther reports whether the user names a record and then wants a tool used on "my other" one. An id that comes
// later may be that very one.
func asksForOther(turns []any, tool, named string) bool {
	text := strings.Join(value.Texts(turns), "\n")
	afterID := text[max(0, strings.LastIndex(text, named)):]
	request := askedForAnother([]any{afterID}, tool)
	return request != nil && request[0] == "other"
}

// wasAskedAgain reports whether the user has asked for the same write once more since it was first made. All that
// they say of it must be in the call: "another order" may be a different one.
func wasAskedAgain(e *evidence, first, again trace.CallAt) bool {
	request := askedForAnother(e.turnsBetween(first.At, again.At), again.Op)
	if request == nil || request[0] == "other" || naming.IsUndoing(again.Op) {
		return false
	}
	rest := slices.DeleteFunc(request[1:], func(word string) bool { return word == "please" || word == "thanks" })
	inCall := naming.Words(strings.Join(value.Texts(again.Request()), " "))
	isOtherThing := func(word string) bool {
		return !smallWords[word] && !slices.Contains(inCall, word)
	}
	// "Add another milk to my list" ends with where it goes, which the call need not say.
	if place := slices.Index(rest, "to"); place > 0 && len(rest) == place+3 && smallWords[rest[place+1]] {
		rest = rest[:place]
	}
	return !slices.ContainsFunc(rest, isOtherThing)
}
