package reply

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/prose/tokens"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// Fields holds the fields that an agent works with, each with what its tools and API descriptions say of it.
type Fields map[string][]string

// documentedArgument matches a line of a docstring, where some frameworks leave a parameter's description.
var documentedArgument = value.Pattern(`(?m)^\s*(?::param |- )?(\w+)(?: \([^)\n]*\))?: (.+)`)

// AddTool adds the parameters of a tool, which are given as a JSON Schema.
func (f Fields) AddTool(description string, parameters any) {
	value.Walk(parameters, func(_ value.Loc, v any) bool {
		for field, schema := range value.AsObject(value.AsObject(v)["properties"]) {
			f[field] = append(f[field], value.AsString(value.AsObject(schema)["description"]))
		}
		return true
	})
	for _, line := range documentedArgument().FindAllStringSubmatch(description, -1) {
		f[line[1]] = append(f[line[1]], line[2])
	}
}

// IDNames knows all the names of one receiver's ids, and which of them only one id has.
type IDNames struct {
	described map[string][]name     // by field, as [naming.SquashSingular] spells it
	fieldsOf  map[string]naming.Set // by noun, the fields of the ids that it may name
}

// IDNames reads the fields' descriptions. required lists the fields that are ids whatever their names.
func (f Fields) IDNames(required ...string) IDNames {
	ids := IDNames{described: map[string][]name{}, fieldsOf: map[string]naming.Set{}}
	note := func(field string, names []name) {
		for _, n := range withParts(names) {
			if ids.fieldsOf[n.noun] == nil {
				ids.fieldsOf[n.noun] = naming.Set{}
			}
			ids.fieldsOf[n.noun][naming.SquashSingular(field)] = true
		}
	}
	for _, field := range required {
		note(field, IDTopic(field).names)
	}
	for field, descriptions := range f {
		key, described := naming.SquashSingular(field), describedNames(descriptions)
		ids.described[key] = append(ids.described[key], described...)
		if called := IDTopic(field); called.isID() || slices.Contains(required, field) {
			note(field, append(called.names, described...))
		}
	}
	return ids
}

// Topic is like [IDTopic]. It adds the names in the field's descriptions, and the parts of all these names, unless
// another id shares them.
func (ids IDNames) Topic(field string, aliases ...string) Topic {
	t, key := IDTopic(field, aliases...), naming.SquashSingular(field)
	isShared := func(n name) bool {
		fields := ids.fieldsOf[n.noun]
		return len(fields) > 1 || len(fields) == 1 && !fields[key]
	}
	own := withParts(slices.Concat(IDTopic(field).names, ids.described[key]))
	t.names = append(t.names, slices.DeleteFunc(own, isShared)...)
	return t
}

// withParts adds each run of the words of an id's name. A gift card's id is also "the card" and "the card id". A run
// without the last word is no record, so it needs a word for "id".
func withParts(names []name) []name {
	for _, n := range names {
		for start := range n.words {
			for end := start + 1; end <= len(n.words) && n.isID; end++ {
				part := name{noun: strings.Join(n.words[start:end], ""), kind: partialName, isPart: true}
				if end == len(n.words) {
					part.kind = max(n.kind, numberedName)
				}
				names = append(names, part)
			}
		}
	}
	return names
}

// describedNames returns the names with which descriptions open: "The booking reference (PNR)" has two.
func describedNames(descriptions []string) []name {
	var t Topic
	for _, description := range slices.Compact(slices.Sorted(slices.Values(descriptions))) {
		if sentences := tokens.Sentences(description); len(sentences) > 0 {
			t.addDescribed(classified(sentences[0]).tokens)
		}
	}
	return t.names
}

func (t *Topic) addDescribed(ts tokens.List) {
	for i := 0; i < len(ts); {
		noun := ownedNoun(ts, i)
		words, next := ts[noun.Start:noun.End], noun.End
		isIDWord := next > noun.Start && skipIDWords(ts, noun.Start) == next
		standsAlone := next == len(ts) || ts.Is(next, punctuation|or)
		switch {
		case len(words) == 0 || ts.Is(next-1, literal) || isIDWord && !ts.Is(next, link):
		case isIDWord: // "The id of the customer's booking"
			record := ownedNoun(ts, next+1)
			t.add(slices.Concat(ts[record.Start:record.End], words), recordName)
			next = record.End
		case skipIDWords(ts, next-1) == next, standsAlone && (len(words) > 1 || words.Has(capitals)):
			t.add(words, valueName) // "The booking reference", "The record locator"
		case noun.Start > i && !ts.Is(next, link):
			t.add(words, numberedName) // "The booking to cancel"
		}
		if !ts.Is(next, or) && ts.Word(next) != "(" || ts.Is(next+1, exampleBefore) {
			return
		}
		i = next + 1
	}
}

// ownedNoun returns the noun at token i, without its determiners and its owner: "booking" in "the user's booking".
func ownedNoun(ts tokens.List, i int) span {
	start := ts.Skip(i, determiner)
	end := start
	for end < len(ts) && !ts.Is(end, endsNoun|possessive) {
		end++
	}
	if ts.Is(end, possessive) {
		return ownedNoun(ts, end+1)
	}
	return span{Start: start, End: end}
}
