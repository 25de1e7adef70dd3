package rules

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/judge/provenance"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

var wrongRecord = Rule{
	Name: "wrong-record",
	Doc: "The user names a record or the receiver is handed one, no write uses it, and a write has another id of the " +
		"same kind. A write's result counts as well as its arguments, so this needs neither an argument nor `ids`. " +
		"It is also broken where a tool that cancels or updates is given the right id, and its result names only " +
		"another. An id that a write creates, that `expect.calls` names or that the user gives does not count, nor " +
		"does one that the user confirms in place of their own.",
	Cure: "Have the tool take the id from the handoff, and not from a search, a default or the program's state. " +
		"If the other record is the right one, name it under `expect.calls`.",
	checks: []check{
		{needs: calls, unless: fromUser, blames: codeOrModel, onHandoff: checkRightRecord},
		{needs: calls, unless: fromUser, blames: codeOrModel, onHandoff: checkResultsNameRecord},
		{needs: calls, blames: codeOrModel, onTrace: checkUsersRecord},
	},
}

// An idOfKind is an id with the two signs of its kind: the name of its field, and its prefix.
type idOfKind struct {
	id, kind string
	at       int // for an id in a write, the event
}

func (a idOfKind) isLike(b idOfKind) bool {
	if prefix := naming.Prefix(a.id); prefix != "" && naming.Prefix(b.id) != "" {
		return prefix == naming.Prefix(b.id)
	}
	return a.kind != "" && a.kind == b.kind
}

func checkRightRecord(h *handoff, f *findings) {
	written := idsInWrites(h)
	if len(written) == 0 {
		return
	}
	handed := handedIDs(h)
	isWritten := func(id idOfKind) bool {
		// A tool may ask for a prefix that the handoff leaves out.
		addsPrefix := func(sent idOfKind) bool {
			text := strings.TrimPrefix(sent.id, "#")
			return sent.isLike(id) && text == naming.Prefix(text)+id.id
		}
		return writesWith(h, id) || naming.Prefix(id.id) == "" && slices.ContainsFunc(written, addsPrefix)
	}
	sound := map[[2]string]bool{} // by prefix and kind, since those alone decide which ids are alike
	for _, other := range written {
		signs := [2]string{naming.Prefix(other.id), other.kind}
		if sound[signs] {
			continue
		}
		alike := where(handed, other.isLike)
		sound[signs] = len(alike) == 0 || slices.ContainsFunc(alike, isWritten)
		if sound[signs] || f.blames(other.at) || !isOwnChoice(h, other, alike) {
			continue
		}
		agent := cmp.Or(h.whole.trace.Events[other.at].Agent, h.To)
		found := blame(agent, other.at).about(other.id).wanting("a write with %s", alike[0].id)
		found.ifMeant = "if " + other.id + " is the right record, name it under expect.calls"
		f.add(found, "%s was handed %s, but wrote with %s and never with %s", agent, alike[0].id, other.id, alike[0].id)
		return
	}
}

// wasConfirmed reports whether a reply put an id to the user, who spoke again before the write, and nobody has named
// one of the handed ids since.
func wasConfirmed(e *evidence, other idOfKind, handed []idOfKind) bool {
	hasSpoken := false
	for _, event := range slices.Backward(e.trace.Events[:other.at]) {
		if event.Turn == 0 && event.Kind != trace.Replied {
			continue
		}
		if slices.ContainsFunc(handed, func(id idOfKind) bool { return value.Contains(event.Value, id.id) }) {
			return false
		}
		if hasSpoken && value.Contains(event.Value, other.id) {
			return true
		}
		hasSpoken = hasSpoken || event.Turn > 0
	}
	return false
}

// handedIDs returns the required ids of a handoff, and then the others that it holds.
func handedIDs(h *handoff) (ids []idOfKind) {
	for _, required := range h.contract.IDs {
		for _, id := range append(required.ValuesIn(h.Content), saidLater(h, required)...) {
			ids = append(ids, idOfKind{id: id, kind: naming.Kind(required.Field())})
		}
	}
	volatile, required := h.contract.VolatileValues(h.Content), ids
	// A transcript holds whatever prompts and tools have mentioned. Beside a required id of the same kind,
	// another was handed over only if the user or the sender's own words gave it.
	isBystander := func(id idOfKind) bool {
		return slices.ContainsFunc(required, id.isLike) && !h.isNamed(id, h.sender.RepliedAt)
	}
	h.whole.ids.IDs.Each(h.Content, func(m provenance.Mention) {
		id := idOfKind{id: m.ID, kind: m.Kind()}
		if !slices.Contains(volatile, m.ID) && !isBystander(id) {
			ids = append(ids, id)
		}
	})
	return ids
}

// idsInWrites returns the ids of the existing records that the receiver's writes took effect on. An
// invented id is left to invented-id.
func idsInWrites(h *handoff) (ids []idOfKind) {
	writes := where(h.receiverWrites(), hasEffect)
	if len(writes) == 0 {
		return nil
	}
	events := eventsOf(writes)
	for _, u := range h.whole.ids.Uses() {
		if _, inWrite := slices.BinarySearch(events, u.Used); inWrite && !u.InText && u.From >= 0 {
			ids = append(ids, idOfKind{u.ID, u.Kind, u.Used})
		}
	}
	for _, c := range writes {
		switch {
		case c.API != "":
			ids = append(ids, ownersIn(h, c)...)
		case !naming.IsCreation(c.Op):
			// A local tool may take its record from the program's state, and then only its result names it.
			h.whole.ids.IDs.EachNamed(c.Response, func(id, kind string) { ids = append(ids, idOfKind{id, kind, c.At}) })
		}
	}
	return ids
}

// ownersIn returns the records to which an API's response says that the changed record belongs, as the order_id of
// a parcel does. Only seeded ids in a field with the name of a required one count, since a response also mentions
// related records, and a mock fills in what a scenario leaves out.
func ownersIn(h *handoff, c trace.CallAt) (owners []idOfKind) {
	isRequired := func(kind string) bool {
		return slices.ContainsFunc(h.contract.IDs, func(id project.ID) bool { return naming.Kind(id.Field()) == kind })
	}
	// A write on a record that was handed over is the right one, whatever that record belongs to.
	isHanded := func(id string) bool { return value.Contains(h.Content, id) }
	if c.Created != "" || slices.ContainsFunc(h.whole.ids.IDs.Subjects(c.Call), isHanded) {
		return nil
	}
	h.whole.ids.IDs.Each(c.Response, func(m provenance.Mention) {
		if kind := m.Kind(); kind != "" && isRequired(kind) && h.whole.Records.HasID(m.ID) {
			owners = append(owners, idOfKind{m.ID, kind, c.At})
		}
	})
	return owners
}

// isOwnChoice reports whether an id in a write was neither given to the receiver at any time, nor
// created in this case, nor confirmed, nor named by the scenario. It stands in place of the wanted ids.
func isOwnChoice(h *handoff, other idOfKind, wanted []idOfKind) bool {
	if h.has&fromUser != 0 {
		write := h.whole.trace.Events[other.at].Call
		if write.MayOnlyRead || h.whole.mayBeMeant(wanted[0].id, other) {
			return false
		}
	}
	isCreated := func(c trace.CallAt) bool {
		// A local tool shows a new id only in its result. An id that an agent had seen before is not new.
		isLocalCreation := c.API == "" && c.Effect && naming.IsCreation(c.Op) && value.Contains(c.Response, other.id)
		return c.Created == other.id ||
			isLocalCreation && h.whole.ids.Memories.Source(provenance.Anyone, other.id, c.At) < 0
	}
	isExpected := func(want project.ExpectedCall) bool {
		return value.Contains([]any{want.Params, want.Body, want.Response}, other.id)
	}
	expected := h.expect.Calls
	if taskExpects := h.whole.Task.Expect; taskExpects != nil {
		expected = taskExpects.Calls
	}
	return !wasHanded(h, other) && !wasConfirmed(h.whole, other, wanted) &&
		!slices.ContainsFunc(h.whole.trace.Calls, isCreated) && !slices.ContainsFunc(expected, isExpected)
}

// wasHanded reports whether the receiver was given an id at any time. Where the contract says which ids matter,
// another counts only if somebody named it: some frameworks retell the results of tools in the user's role.
func wasHanded(h *handoff, other idOfKind) bool {
	end := len(h.whole.trace.Events)
	if h.has&transcript != 0 && len(h.contract.IDs) > 0 || other.isSmallNumber() {
		return h.isNamed(other, end)
	}
	return h.whole.ids.Memories.WasGiven(h.To, other.id, end) || value.Contains(h.Content, other.id)
}

// isNamed reports whether somebody put an id to the receiver before an event. All of a message is meant for it, and of
// a transcript only the user's turns and the delegation.
func (h *handoff) isNamed(id idOfKind, before int) bool {
	if h.has&transcript != 0 {
		return h.whole.userSaid(id.id, 0, before) || value.Contains(h.Delegation, id.id)
	}
	return id.standsIn(h.Content, "") ||
		slices.ContainsFunc(h.Receiver, func(d *trace.Delivery) bool { return id.standsIn(d.Input, "") })
}

// writesWith reports whether the receiver made a write that holds an id, in its request or in its result.
func writesWith(h *handoff, id idOfKind) bool {
	isOwner := func(owner idOfKind) bool { return owner.id == id.id && owner.kind == id.kind }
	return slices.ContainsFunc(h.receiverWrites(), func(c trace.CallAt) bool {
		if c.API == "" && id.standsIn(c.Response, "") || c.API != "" && slices.ContainsFunc(ownersIn(h, c), isOwner) {
			return true
		}
		// A mere mention in a text, such as a note that quotes the handoff, is no write on that record.
		withoutProse := value.Map([]any{c.Path, c.Query, c.Header, c.Body}, func(_ value.Loc, v any) (any, bool) {
			text, _ := v.(string)
			return nil, strings.Contains(text, " ")
		})
		return id.standsIn(withoutProse, naming.Kind(path.Base(c.Collection)))
	})
}

// isSmallNumber reports whether the id may well equal a quantity, or the id of another kind of record.
func (a idOfKind) isSmallNumber() bool {
	const mostDigits = 3
	return len(a.id) <= mostDigits && value.AllDigits(a.id)
}

// standsIn reports whether v holds the id. A small number does not count in a field that is named for something
// else. bareKind is what a field that is named just "id" stands for, if that is known.
func (a idOfKind) standsIn(v any, bareKind string) (found bool) {
	if !a.isSmallNumber() || a.kind == "" {
		return value.Contains(v, a.id)
	}
	ownWords := naming.SetOf(a.kind)
	value.Scalars(v, func(at value.Loc, text string) {
		kind := cmp.Or(provenance.Mention{At: at}.Kind(), bareKind)
		isOtherField := text == a.id && kind != "" && !ownWords.HasAny(strings.Fields(kind))
		found = found || !isOtherField && value.Contains(text, a.id)
	})
	return found
}
