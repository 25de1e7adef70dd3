package rules

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/prose/claims"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// codesIn returns each token of a value that may be an id, with the noun in front of it or the noun of its field.
func codesIn(v any) (codes []naming.Code) {
	value.Scalars(v, func(at value.Loc, text string) {
		for _, code := range naming.Codes(text) {
			if code.Text == text {
				code.Noun, code.Follows = naming.Noun(at.Field()), labelOf(at)
			}
			codes = append(codes, code)
		}
	})
	return codes
}

// labelOf returns the last word of the fields that lead to a value. A field that is named just "id" says nothing.
func labelOf(at value.Loc) string {
	for _, step := range slices.Backward(at) {
		if field, isField := step.(string); isField && !strings.EqualFold(field, "id") {
			return naming.LastWord(field)
		}
	}
	return ""
}

// A wantedRecord is the record that the receiver is to work on, with the ways to tell another of its kind.
type wantedRecord struct {
	ids   []string
	nouns []string // by which the contract and the user call it
}

// wantedRecords returns the records of the contract's ids.
func wantedRecords(h *handoff) (records []wantedRecord) {
	said := codesIn(h.whole.allTurns())
	for _, id := range h.contract.IDs {
		if r := requiredRecord(h, id, said); len(r.ids) > 0 {
			records = append(records, r)
		}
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
	return where(expectedValues(h, id), h.isSaidLater)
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
	writes := where(h.receiverWrites(), func(c trace.CallAt) bool {
		return c.API == "" && c.Effect && !naming.IsCreation(c.Op) && !f.blames(c.At)
	})
	if len(writes) == 0 {
		return
	}
	records := wantedRecords(h)
	for _, record := range records {
		isWritten := slices.ContainsFunc(record.ids, func(id string) bool { return writesWith(h, idOfKind{id: id}) })
		for _, c := range writes {
			if other := otherRecordIn(h, c, record, records, isWritten); other != "" {
				found := blame(c.Agent, c.At).about(other).wanting("a write with %s", record.ids[0])
				found.ifMeant = "if " + other + " is right, expect it as that call's response"
				f.add(found, "%s was to work on %s, but the result of %s names %s instead",
					c.Agent, record.ids[0], c.Op, other)
				return
			}
		}
	}
}

// standsIn reports whether a value holds one of the record's ids.
func (r wantedRecord) standsIn(v any) bool {
	return slices.ContainsFunc(r.ids, func(id string) bool { return value.Contains(v, id) })
}

// otherRecordIn returns the id that a write's result gives in place of the wanted one, or "". all lists every
// record that the receiver is to work on, and isWritten says that some write holds the wanted one.
func otherRecordIn(h *handoff, c trace.CallAt, record wantedRecord, all []wantedRecord, isWritten bool) string {
	codes := append(codesIn(c.Response), record.letterCodesIn(c.Response)...)
	// A result that names only what the call was given shows no other record than that.
	isNews := func(code naming.Code) bool { return !isWritten || !value.Contains(c.Body, code.Text) }
	if !slices.ContainsFunc(codes, isNews) {
		return ""
	}
	// A tool that was given the right id may return a new one, unless it only changes a record. One that is given
	// no id takes it from the program's state, and another write with the right id does not vouch for that.
	changesOwn := naming.ActsInPlace(c.Op) && (record.standsIn(c.Body) || len(codesIn(c.Body)) == 0)
	if record.standsIn(c.Response) || isWritten && (!changesOwn || putsInNewRecord(c)) {
		return ""
	}
	isInCall := func(r wantedRecord) bool { return r.standsIn([]any{c.Body, c.Response}) }
	// A user also mentions records that no write is to touch.
	isMeant := h.has&fromUser == 0 || h.whole.userAskedTo(c.Op, record.ids[0])
	isOnlySign := isMeant && !isWritten && !slices.ContainsFunc(all, isInCall)
	// The result may give an id with no noun, which a prompt or an earlier result has given with one.
	earlier := codesIn(h.whole.ids.Memories.Shown(c.Agent, c.At))
	for _, code := range codes {
		wasAnother := func(old naming.Code) bool { return old.Text == code.Text && record.isAnother(old) }
		hadNoun := func(old naming.Code) bool { return old.Text == code.Text && hasNoun(old) && !record.isBooking(old) }
		isAlike := record.isAnother(code) || slices.ContainsFunc(earlier, wasAnother) ||
			!isWritten && naming.IsSameLocator(code.Text, record.ids[0]) ||
			record.isChangedInstead(code, c, isOnlySign) && !slices.ContainsFunc(earlier, hadNoun)
		if isAlike && isOwnChoice(h, idOfKind{id: code.Text, at: c.At}, []idOfKind{{id: record.ids[0]}}) {
			return code.Text
		}
	}
	return ""
}

// putsInNewRecord reports whether a call's result holds an id that it was sent as the new one, as after a swap.
func putsInNewRecord(c trace.CallAt) bool {
	for field, id := range value.Leaves(c.Body) {
		if naming.FirstWord(field) == "new" && naming.IsIDField(field) && value.Contains(c.Response, id) {
			return true
		}
	}
	return false
}

// letterCodesIn returns the words in capitals that may be ids of the record's kind, although they have no digit. One
// random reference of six capitals and digits in seven has none.
func (r wantedRecord) letterCodesIn(v any) (codes []naming.Code) {
	own := r.ids[0]
	if own != strings.ToUpper(own) || naming.Prefix(own) != "" || value.AllDigits(own) {
		return nil
	}
	for _, text := range value.Texts(v) {
		for _, match := range capitalsAfterWords().FindAllStringSubmatch(text, -1) {
			before, token := match[1], match[2]
			if len(token) == len(own) && claims.LooksLikeID(token) && !naming.ReportsChange(strings.ToLower(token)) {
				code := naming.Code{Text: token, Noun: naming.Noun(before), Follows: naming.LastWord(before)}
				codes = append(codes, code)
			}
		}
	}
	return codes
}

var capitalsAfterWords = value.Pattern(`((?:\w+ )?\w*[a-z]):? #?([A-Z]+)\b`)

func hasNoun(code naming.Code) bool {
	return naming.IsRecordNoun(code.Noun) && !naming.ReportsChange(code.Noun)
}

// isChangedInstead reports whether a result gives a code, with no noun of another kind, as the record that the call
// changed: "Cancelled IR-D204". isOnlySign says that nothing else shows which record the call was about. The code
// then counts in more places, as in "IR-D204 is cancelled" and "Moved to 14C for IR-D204".
func (r wantedRecord) isChangedInstead(code naming.Code, c trace.CallAt, isOnlySign bool) bool {
	own := r.ids[0]
	mayBeAmount := value.AllDigits(code.Text) && (!value.AllDigits(own) || len(code.Text) != len(own))
	if mayBeAmount || !claims.LooksLikeID(code.Text) || value.Contains(c.Body, code.Text) {
		return false
	}
	isNamedForRecord := false
	prefix := strings.ToLower(strings.Trim(naming.Prefix(code.Text), "_-"))
	for _, word := range naming.Words(c.Op) {
		if slices.Contains(r.nouns, naming.Singular(word)) {
			isNamedForRecord = true
		} else if len(prefix) > 1 && strings.HasPrefix(word, prefix) {
			return false // The tool's name gives the code's kind, as cancel_subscription does for sub_88.
		}
	}
	if naming.ReportsChange(code.Follows) {
		return isOnlySign || isNamedForRecord
	}
	hasNoLabel := code.Follows == "" || emptyLabels[code.Follows]
	return isOnlySign && naming.ActsInPlace(c.Op) && (hasNoLabel || r.isBooking(code))
}

// isBooking reports whether the record is a booking, and a code has a noun that may stand for one.
func (r wantedRecord) isBooking(code naming.Code) bool {
	return looseBookingNouns[code.Noun] && slices.Contains(r.nouns, "booking")
}

var (
	// looseBookingNouns may stand for a booking, and also for a record of their own.
	looseBookingNouns = naming.SetOf("confirmation trip itinerary")
	// emptyLabels stand in front of an id without saying what kind it is.
	emptyLabels = naming.SetOf("for of successfully successful success complete completed done ok")
)
