package rules

import (
	"fmt"
	"slices"
	"strings"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// codesIn returns each token of a value that may be an id, with the noun in front of it or the noun of its field.
func codesIn(v any) (codes []naming.Code) {
	value.Scalars(v, func(at value.Loc, text string) {
		for _, code := range naming.Codes(text) {
			if code.Text == text {
				code.Noun = naming.Noun(at.Field())
			}
			codes = append(codes, code)
		}
	})
	return codes
}

// A wantedRecord is the record that the receiver is to work on, with the ways to tell another of its kind.
type wantedRecord struct {
	ids   []string
	nouns []string // by which the contract and the user call it
}

// wantedRecords returns the contract's ids or, where it has none, the ids that the user gives with a prefix.
func wantedRecords(h *handoff) (records []wantedRecord) {
	said := codesIn(h.whole.turnsBetween(0, len(h.whole.trace.Events)))
	for _, id := range h.contract.IDs {
		if r := requiredRecord(h, id, said); len(r.ids) > 0 {
			records = append(records, r)
		}
	}
	if len(h.contract.IDs) > 0 {
		return records
	}
	byPrefix := map[string][]string{}
	for _, code := range said {
		if prefix := naming.Prefix(code.Text); strings.ContainsAny(prefix, "_-") {
			byPrefix[prefix] = append(byPrefix[prefix], code.Text)
		}
	}
	for _, prefix := range project.Names(byPrefix) {
		records = append(records, wantedRecord{ids: byPrefix[prefix]})
	}
	return records
}

func requiredRecord(h *handoff, id project.ID, said []naming.Code) wantedRecord {
	r := wantedRecord{ids: slices.Concat(id.ValuesIn(h.Content), saidLater(h, id))}
	for _, name := range append([]string{id.Field()}, id.Aliases...) {
		r.nouns = append(r.nouns, naming.Nouns(name)...)
	}
	for _, code := range said {
		if slices.Contains(r.ids, code.Text) && naming.IsRecordNoun(code.Noun) {
			r.nouns = append(r.nouns, code.Noun)
		}
	}
	r.nouns = slices.DeleteFunc(r.nouns, func(noun string) bool { return noun == "" })
	return r
}

// saidLater returns the values of a required id that the user gives only after the handoff.
func saidLater(h *handoff, id project.ID) []string {
	return slices.DeleteFunc(expectedValues(h, id), func(text string) bool { return !h.isSaidLater(text) })
}

// isAnother reports whether a code names another record of the kind, by its prefix or by its noun. A bare
// number counts only where the record's own id is one, since "booking 2027" may as well give a year.
func (r wantedRecord) isAnother(code naming.Code) bool {
	own, prefix := r.ids[0], naming.Prefix(code.Text)
	switch {
	case slices.ContainsFunc(r.ids, func(id string) bool { return strings.Contains(id, code.Text) }):
		return false
	case prefix != "" && naming.Prefix(own) != "":
		return prefix == naming.Prefix(own)
	}
	return slices.Contains(r.nouns, code.Noun) && value.AllDigits(code.Text) == value.AllDigits(own)
}

// checkResultsNameRecord finds a local tool whose result says that it worked on another record than the
// one that it was for. The result is often a sentence, in which an id has no field to tell its kind.
func checkResultsNameRecord(h *handoff, f *findings) {
	writes := slices.DeleteFunc(h.receiverWrites(), func(c trace.CallAt) bool {
		return c.API != "" || !c.Effect || naming.IsCreation(c.Op) || f.blames(c.At)
	})
	if len(writes) == 0 {
		return
	}
	for _, record := range wantedRecords(h) {
		for _, c := range writes {
			if other := otherRecordIn(h, c, record); other != "" {
				f.add(finding{
					agent: c.Agent, events: []int{c.At}, value: other,
					message: fmt.Sprintf("%s was to work on %s, but the result of %s names %s instead",
						c.Agent, record.ids[0], c.Op, other),
					wanted: fmt.Sprintf("a write with %s; if %s is right, expect it as that call's response",
						record.ids[0], other),
				})
				return
			}
		}
	}
}

// otherRecordIn returns the id that a write's result gives in place of the wanted one, or "".
func otherRecordIn(h *handoff, c trace.CallAt, record wantedRecord) string {
	holdsOwn := func(v any) bool {
		return slices.ContainsFunc(record.ids, func(id string) bool { return value.Contains(v, id) })
	}
	isWritten := slices.ContainsFunc(record.ids, func(id string) bool { return writesWith(h, idOfKind{id: id}) })
	// A tool that was given the right id may return a new one, unless it only changes a record.
	changesOwn := holdsOwn(c.Body) && naming.ActsInPlace(c.Op)
	if holdsOwn(c.Response) || isWritten && !changesOwn {
		return ""
	}
	codes := codesIn(c.Response)
	if len(codes) == 0 {
		return ""
	}
	// The result may give an id with no noun, which a prompt or an earlier result has given with one.
	earlier := codesIn(h.whole.ids.Memories.Shown(h.To, c.At))
	for _, code := range codes {
		wasAnother := func(old naming.Code) bool { return old.Text == code.Text && record.isAnother(old) }
		isAlike := record.isAnother(code) || slices.ContainsFunc(earlier, wasAnother) ||
			!isWritten && naming.IsSameLocator(code.Text, record.ids[0])
		if isAlike && isOwnChoice(h, idOfKind{id: code.Text}) {
			return code.Text
		}
	}
	return ""
}
