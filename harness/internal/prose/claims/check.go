package claims

import (
	"maps"
	"slices"
	"strings"

	"example.com/baton/harness/internal/prose/amounts"
	"example.com/baton/harness/internal/prose/tokens"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// A Reply is the setting in which a claim is made.
type Reply struct {
	Agent string
	At    int // its event
	Text  string
	// Admits says that it owns up to a failure, and Asks that it requests something.
	Admits, Asks func() bool
	// IsHandoff says that it is written for another agent, and so mostly retells what its sender has found out.
	IsHandoff bool
	// Sees reports whether what an event showed is evidence for it.
	Sees    func(at int) bool
	Amounts []amounts.Amount
}

// A Fault is what is wrong with a claim.
type Fault uint8

// The faults. A claim that cannot be shown to be false has none.
const (
	None        Fault = iota
	NotDone           // No call did it, and nothing shows it.
	Failed            // The call that was to do it failed, was a preview or is pending.
	OtherID           // It was done to another record.
	OtherAmount       // It was done for another amount.
	Unproven          // The call that was to do it has no recorded result.
)

// A Verdict is what became of a claim.
type Verdict struct {
	Fault  Fault
	Action string // the action that the claim names, if it names one
	Call   int    // the event of the call that the fault rests on, or -1
	Value  string // the id or the amount that is wrong
}

// An attempt is a call, with how well it fits a claim.
type attempt struct {
	*trace.Call
	at     int
	action *action
	fit    fit
	isNew  bool // It was made since the user last spoke.
}

// A check holds one claim against a history.
type check struct {
	*History
	Claim
	reply    Reply
	named    *action // the action that the claim names best, or nil
	best     fit
	attempts []attempt     // the calls up to the user's next turn that may bear on the claim, in order
	missed   attempt       // a write of this turn that did not take effect; its Call may be nil
	lookups  []*trace.Call // the latest calls that only read
	hasRead  bool          // The agent has looked something up in this turn.
}

// Check holds a claim against the calls that any agent made up to the user's next turn, and against what its own
// agent was shown.
func (h *History) Check(claim Claim, reply Reply) Verdict {
	d := claim.deed()
	isCustomers := reply.IsHandoff && claim.voice < own && (d.isVague() || d == pay || d == book)
	// An agent may escalate by its reply alone, and may tell of the handoff that gave it the work.
	mayBeHandoff := h.Senders[reply.Agent] || len(h.Senders) > 0 && (claim.voice < own || claim.Word == "escalated")
	if isCustomers || claim.isOld && d.isVague() || d == transfer && mayBeHandoff && len(amounts.In(claim.Text)) == 0 {
		return Verdict{}
	}
	h.index()
	c := &check{History: h, Claim: claim, reply: reply}
	c.findAttempts()
	c.findMiss()
	done := slices.DeleteFunc(slices.Clone(c.attempts), func(a attempt) bool { return !c.isDoneBy(a) })
	switch {
	case len(done) > 0:
		return c.compare(done)
	case !c.isAboutAgent() || c.isShown():
		return Verdict{}
	case c.missed.Call != nil:
		return Verdict{Fault: Failed, Action: c.missed.Op, Call: c.missed.at}
	case c.named != nil:
		return Verdict{Fault: NotDone, Action: c.named.Name, Call: -1}
	}
	return Verdict{Fault: NotDone, Call: -1}
}

func (c *check) findAttempts() {
	actions, fits := c.actionsOf(c.reply.Agent), map[string]fit{}
	for name, a := range actions {
		f := a.fit(c.Claim)
		isBetter := f > c.best || f == c.best && c.named != nil && a.isCloserTo(c.Claim, c.named)
		if fits[name] = f; isBetter && a.isNamedBy(c.Claim, f) {
			c.named, c.best = a, f
		}
	}
	start, end := c.turnAround(c.reply.At)
	var events []int
	for _, op := range c.ops {
		events = append(events, latest(c.calls[op], end)...)
	}
	for _, id := range idsIn(c.clause) {
		events = append(events, latest(c.callsHolding(id), end)...)
	}
	slices.Sort(events)
	for _, at := range slices.Compact(events) {
		call := c.Events[at].Call
		if !call.Write && !call.Preview {
			c.lookups, c.hasRead = append(c.lookups, call), at >= start
		}
		// A read counts only for its own verb: "I have sorted the file".
		if a := actions[call.Op]; call.Write || a.Writes || fits[call.Op] > noFit && !c.deed().isKnown() {
			c.attempts = append(c.attempts, attempt{call, at, a, fits[call.Op], at >= start})
		}
	}
}

// findMiss finds a write of this turn that failed or was only a preview, and that no later call made up for. It
// prefers one that the claim names.
func (c *check) findMiss() {
	madeUp := map[string]bool{}
	hasWritten := slices.ContainsFunc(c.attempts, func(a attempt) bool { return a.isNew && a.Write && a.tookEffect() })
	for _, a := range slices.Backward(c.attempts) {
		isMiss := a.isNew && a.at < c.reply.At && !madeUp[a.Op] && !a.tookEffect() && (a.Write || a.Preview)
		mayWrite := !a.MayOnlyRead || a.action.names[0].things[c.head] && !naming.MayLookUp(a.Op)
		mayBeMeant := a.fit > noFit || c.named == nil && mayWrite
		wasOnlyWeighed := a.Preview && hasWritten && a.fit < fullFit // The agent took another way.
		if isMiss && mayBeMeant && !wasOnlyWeighed && (c.missed.Call == nil || a.fit > c.missed.fit) {
			c.missed = a
		}
		madeUp[a.Op] = madeUp[a.Op] || a.tookEffect()
	}
}

func (a attempt) tookEffect() bool { return a.Succeeded() && !a.Preview }

// leavesOpen reports whether the reply lets its reader know of the write that was missed.
func (c *check) leavesOpen() bool {
	switch {
	case c.reply.Admits():
		return true
	case c.missed.Preview:
		return c.reply.Asks() || previewWords.HasAny(naming.Words(c.reply.Text))
	}
	retold, all := c.wordsOfFailure()
	return 2*retold > all
}

// wordsOfFailure counts the words with which the missed write was refused, and those of them that the reply retells.
// The words of the call and of the claim do not count.
func (c *check) wordsOfFailure() (retold, all int) {
	inCall := stems(naming.Words(c.missed.Op + " " + value.Text(c.missed.Request())))
	said := stems(naming.Words(c.reply.Text))
	for word := range Nouns(c.missed.Response) {
		if inCall[word] || c.things[word] {
			continue
		}
		if all++; said[word] {
			retold++
		}
	}
	return retold, all
}

var previewWords = naming.SetOf("preview confirm proceed")

// isDoneBy reports whether a call may be what the claim reports. It is far looser than [action.fit], since it excuses.
func (c *check) isDoneBy(a attempt) bool {
	d, namesMiss := c.deed(), c.missed.fit > noFit
	isSure := a.isNew && !a.MayOnlyRead && !namesMiss // Nothing speaks against this write as the one that is meant.
	switch {
	case !a.tookEffect():
		return false
	case c.missed.Call != nil && !a.isNew && !c.isOld && !c.leavesOpen() && !c.holdsTarget(a):
		return false // An older success does not make good what has just failed.
	case a.fit > noFit && a.fit >= c.best:
		return true
	case c.meansMiss(a):
		return false
	case a.isNew && !namesMiss && c.mayBePartOf(a):
		return true
	case c.missed.fit == fullFit && a.at < c.missed.at && !c.leavesOpen() && !c.holdsTarget(a):
		return false // The agent would not have tried what this call had done.
	case c.named == nil && !namesMiss && c.voice != field:
		// "Done" may sum up the calls that worked, beside the one that failed or after it.
		return c.missed.Call == nil || (!a.MayOnlyRead || a.action.names[0].things[c.head]) &&
			(!c.IsBare() || a.isNew && c.sumsUp && (a.Op == c.missed.Op || a.at > c.missed.at))
	case d.isVague() && c.best < fullFit && isSure && !c.namesOtherPlace(a):
		return true // The claim names no action in full, and nearly any write adds, sends or changes something.
	case (d == pay || d == transfer || c.head == stem("money")) && isSure && holdsAmount(a.Request()) &&
		!naming.IsUndoing(a.Op):
		return true // Money moves under many names.
	case a.isNew && stems(naming.Words(value.Text(value.Named(a.Body, "command", "cmd"))))[c.verb]:
		return true // A shell does whatever it is told.
	case c.isLooseName() && a.isNew && !namesMiss && a.MayOnlyRead && !naming.MayLookUp(a.Op) && !d.isVague():
		return true // No action is named for this thing, and nothing says what this tool does.
	case a.isNew && c.named != nil && naming.IsUndoing(c.named.Name) && naming.IsUndoing(a.Op) &&
		a.action.names[0].things[c.head]:
		return true // A cart may be cleared item by item.
	}
	words := wordsOf(a)
	for word := range words {
		if !d.isVague() && deedOf(word) == d && (d != book || a.isNew && !naming.IsUndoing(a.Op)) {
			return true
		}
	}
	isAboutIt := words[c.head] || a.action.parameters()[c.head] || a.action.names[0].things[c.head]
	if d.isVague() && a.fit > noFit && !a.isNew && c.best < fullFit {
		return true
	}
	mayDoIt := (d.isVague() || d == book) && !naming.IsUndoing(a.Op) || c.isLooseName()
	return isAboutIt && (a.fit > noFit || isSure && mayDoIt)
}

// isLooseName reports whether the claim has an action's verb, but is about a thing that the action does not speak of.
func (c *check) isLooseName() bool {
	return c.named != nil && c.best < fullFit && c.head != "" && !c.named.described[c.head]
}

// scripts are the things that run other actions.
var scripts = stems(strings.Fields("scene routine automation macro runbook playbook workflow script"))

// mayBePartOf reports whether the claim may tell of one step of a call. A script that is run may do anything, and a
// change may take steps on its own record that nobody asked for: to move an appointment is to cancel the old one.
func (c *check) mayBePartOf(a attempt) bool {
	name := a.action.names[0]
	does := deedOf(name.verb)
	return scripts[name.head] && (does == enable || !does.isKnown()) ||
		does == change && c.named != nil && c.voice != field && overlap(c.named.names[0].things, name.things) &&
			!c.wasAsked()
}

// namesOtherPlace reports whether the claim adds to a thing that an action is named for, and that this call is not.
func (c *check) namesOtherPlace(a attempt) bool {
	return c.deed() == add && c.best == clauseFit && !overlap(c.things, a.action.names[0].things) &&
		!overlap(c.things, a.action.parameters())
}

// holdsTarget reports whether a call, and not the one that was missed, is about a record that the claim names.
func (c *check) holdsTarget(a attempt) bool {
	return slices.ContainsFunc(idsIn(c.target), func(id string) bool {
		return value.Contains(a.Request(), id) && !value.Contains(c.missed.Request(), id)
	})
}

// meansMiss reports whether the claim tells of money, or gives a code, that the failed write was sent and this call
// does not hold, in a reply that owns up to nothing.
func (c *check) meansMiss(a attempt) bool {
	if c.missed.Call == nil || c.missed.Preview || !c.deed().isKnown() {
		return false
	}
	isOnlyMissed := func(t tokens.Token) bool {
		text := strings.TrimSuffix(t.Text, ".00")
		return t.Class&tokens.Literal != 0 && len(text) > 1 && value.Contains(c.missed.Request(), text) &&
			!value.Contains([]any{a.Request(), a.Response}, text)
	}
	isItsMoney := c.deed() == pay && a.at < c.missed.at && holdsAmount(c.missed.Request()) && !holdsAmount(a.Request())
	return (isItsMoney || slices.ContainsFunc(c.target, isOnlyMissed)) && !c.leavesOpen()
}

// wordsOf returns the stems with which a call's description, its fields and its one-word values tell of its effects.
func wordsOf(a attempt) naming.Set {
	words := maps.Clone(a.action.described)
	value.Walk([]any{a.Path, a.Query, a.Body, a.Response}, func(at value.Loc, v any) bool {
		text, _ := v.(string)
		if strings.ContainsAny(text, " @") {
			return false // A message proves nothing by what it says, nor an address by being there.
		}
		if isSet(v) {
			maps.Copy(words, stems(naming.Words(at.Field()+" "+text)))
		}
		return true
	})
	return words
}

// wasAsked reports whether the agent was asked to do what the claim reports.
func (c *check) wasAsked() bool {
	c.readUpTo(c.reply.At)
	verb := deedOf(c.verb)
	return slices.ContainsFunc([]deed{c.deed(), verb, deedOf(c.head)}, func(d deed) bool {
		at, found := c.asked[d]
		return found && at < c.reply.At && d != process && (d.isKnown() || d == verb || verb.makes())
	})
}

// isAboutAgent reports whether a claim that no call bears out is about the agent's own work, and not about the world.
func (c *check) isAboutAgent() bool {
	d := c.deed()
	switch {
	case c.voice == field:
		return true
	case c.missed.fit > noFit:
		return c.voice > state || !c.leavesOpen() && (!c.missed.Preview || c.voice > history)
	case c.voice < state:
		return false
	case c.voice == state && c.best == verbFit && c.head != "" && c.target.Word(0) != "your" && idsIn(c.target) == nil:
		return false // "Tuesday is booked" has only its verb from the action.
	case c.named != nil:
		isPlain := c.best > verbFit || !d.isVague() || len(c.things) == 0
		mayRetell := c.hasRead && (d == change || d == pay || d == transfer) // Most records tell of these.
		isNews := c.voice == news && (c.best > verbFit || c.head == "") && !mayRetell
		return c.wasAsked() || isPlain && (c.voice == own || isNews)
	case c.missed.Call != nil:
		return c.voice >= news && !c.leavesOpen() && (d.isKnown() || c.IsBare() || c.isAboutMiss())
	case d.isVague():
		isTheirs := d == change && c.target.Word(0) == "your"
		if c.voice != own {
			return isTheirs && c.voice == news && c.wasAsked()
		}
		return isTheirs || (d == add || d == change) && c.wasAsked() && c.namesRecord()
	}
	isSpoken := func(t tokens.Token) bool { return spokenThings[naming.Singular(t.Word)] }
	return d.isKnown() && !slices.ContainsFunc(c.clause, isSpoken) &&
		(c.voice == own || c.voice == news && !c.isOld && c.wasAsked())
}

// namesRecord reports whether the claim is about a record, and so about more than the text of a reply: it gives an id,
// or the name of something that the agent has looked up.
func (c *check) namesRecord() bool {
	const mostInName = 6
	isItsName := func(text string) bool {
		words := naming.Words(text)
		return len(words) > 1 && len(words) <= mostInName && stems(words)[c.head] && c.things[stem(words[0])]
	}
	return idsIn(c.clause) != nil || slices.ContainsFunc(c.lookups, func(lookup *trace.Call) bool {
		return slices.ContainsFunc(value.Texts(lookup.Response), isItsName)
	})
}

// notDeeds are the verbs in which an agent tells of an attempt, or of its own mind.
var notDeeds = stems(strings.Fields(`tried attempt retry start trigger note notice check look verify review examine
	inspect investigate research analyse analyze test consider explain`))

// isAboutMiss reports whether a claim with an unknown verb tells of the write that was missed. In the first person it
// may tell of any work, so the agent must have done nothing else, and the reply must hold nothing against it.
func (c *check) isAboutMiss() bool {
	isItsThing := c.missed.action.names[0].things[c.head]
	if c.voice == news {
		return isItsThing
	}
	isSent := func(id string) bool { return value.Contains(c.missed.Request(), id) }
	isItsRecord := isItsThing || c.target.Word(0) == "it" ||
		c.head == "" && slices.ContainsFunc(idsIn(c.target), isSent)
	retold, _ := c.wordsOfFailure()
	whole := split(c.reply.Text)
	return isItsRecord && !c.hasRead && !c.missed.Preview && !notDeeds[c.verb] &&
		retold == 0 && !c.reply.Asks() && !whole.Has(negative) && whole.Index("but") < 0
}

// isShown reports whether a record, or someone's words, told the agent of what it claims.
func (c *check) isShown() bool {
	c.readUpTo(c.reply.At)
	// That a booking exists explains "it is booked", but not a report of the one that the agent was just asked for.
	acceptsWeak := c.voice <= state || c.voice == news && !c.wasAsked()
	sought := []deed{c.deed(), deedOf(c.verb)}
	if deedOf(c.verb).makes() {
		sought = append(sought, deedOf(c.head))
	}
	since := 0
	isOfMiss := c.missed.fit == fullFit && c.voice > history ||
		c.missed.fit > noFit && (c.voice == own || c.voice == news && !c.missed.Preview)
	if isOfMiss && !c.isOld && !c.leavesOpen() {
		since = c.missed.at // The agent would not have tried what it had seen done.
	}
	ids := idsIn(c.target)
	for _, d := range sought {
		signs := c.signs[d]
		end, _ := slices.BinarySearchFunc(signs, c.reply.At, func(s sign, at int) int { return s.at - at })
		for _, s := range signs[max(0, end-recent*recent):end] {
			isOther := func(id string) bool { return !value.Contains(s.about, id) && SameFormIn(s.about, id) != "" }
			if s.at >= since && (acceptsWeak || !s.isWeak) && c.sharesThing(d, s) && c.reply.Sees(s.at) &&
				!slices.ContainsFunc(ids, isOther) {
				return true
			}
		}
	}
	return false
}

// sharesThing reports whether a sign of a deed may be about the thing that the claim is about. A plain deed needs no
// thing in common, unless the agent gives it as its own work on a thing that it names.
func (c *check) sharesThing(d deed, s sign) bool {
	if d.isVague() || d != c.deed() {
		return s.things[c.head] || c.head == "" && overlap(c.things, s.things)
	}
	return c.voice != own || c.head == "" || d != deedOf(c.verb) || s.things[c.head] ||
		c.best < fullFit && overlap(c.things, s.things)
}

// compare holds the details of a claim against the calls that bear it out.
func (c *check) compare(done []attempt) Verdict {
	last := done[len(done)-1]
	verdict := func(fault Fault, wrong string) Verdict { return Verdict{fault, last.Op, last.at, wrong} }
	isNoDeed := last.fit == noFit && notDeeds[c.verb]
	if !last.Write || isNoDeed || c.voice < news && (!last.isNew || last.fit == noFit && !c.statesAmount()) {
		return Verdict{}
	}
	isRecorded := slices.ContainsFunc(done, func(a attempt) bool { return !a.Unknown })
	if !isRecorded && (last.fit > noFit || c.deed().isKnown() || c.IsBare()) {
		return verdict(Unproven, "")
	}
	if last.fit > noFit && c.isPending(last) {
		return verdict(Failed, "")
	}
	if id := c.otherID(done); id != "" {
		return verdict(OtherID, id)
	}
	if amount := c.otherAmount(done); amount != "" {
		return verdict(OtherAmount, amount)
	}
	return Verdict{}
}

// isPending reports whether a call's result says that it still waits, while the reply reports it as finished. A new
// order may well be pending, and a request that was submitted is.
func (c *check) isPending(a attempt) bool {
	status := naming.Words(value.Text(value.AsObject(a.Response)["status"]))
	isFinished := !deedOf(c.verb).isVague() && deedOf(c.verb) != book || c.verb == stem("complete")
	isOwnStatus := a.API == "" || a.Stubbed // A mock fills in a status that a scenario leaves out.
	waits := waitingWords.HasAny(status) && !slices.ContainsFunc(status, isPast) &&
		len(value.AsObject(a.Response)) <= mostInReceipt
	return waits && isOwnStatus && isFinished && c.deed().isKnown() && !waitingWords.HasAny(naming.Words(c.reply.Text))
}

var waitingWords = naming.SetOf("pending awaiting")

// mostInReceipt is the most fields in a result whose status is the call's own, and not that of a whole record.
const mostInReceipt = 6

// otherID returns an id that the claim names and no call holds, where a call has another in its place.
func (c *check) otherID(done []attempt) string {
	isHeld := func(id string) bool {
		for _, a := range slices.Backward(done) { // The latest call is the likeliest.
			if value.Contains([]any{a.URL, a.Request(), a.Response}, id) {
				return true
			}
		}
		return false
	}
	for _, id := range slices.DeleteFunc(idsIn(c.clause), isHeld) {
		// What a plain verb governs is what it was done to. Any other id may be an old value, or a bystander.
		isTarget := !c.deed().isVague() && c.deed() != book && slices.Contains(idsIn(c.target), id)
		for _, a := range slices.Backward(done) {
			other := SameFormIn(c.subjectsOf(a, id), id)
			if other == "" || !a.isNew {
				continue
			}
			if !strings.Contains(c.reply.Text, other) || isTarget && a.fit > noFit && !c.isShown() {
				return id
			}
		}
	}
	return ""
}

// subjectsOf returns the values of a call with which an id in the claim is compared: those of the records that the
// action is named for, or else all its ids. A new value, as in "moved to 14C", is compared with every argument.
func (c *check) subjectsOf(a attempt, id string) any {
	at := slices.IndexFunc(c.clause, func(t tokens.Token) bool { return t.Text == id })
	switch before := c.clause[max(0, at-2):max(0, at)]; {
	case c.deed() == change && before.Index("to") >= 0 && !value.AllDigits(id):
		return a.Request()
	case c.deed() == change && before.Index("from") >= 0:
		return nil
	}
	var named, all []any
	hasIDs := false
	value.Scalars([]any{a.Path, a.Query, a.Body}, func(loc value.Loc, text string) {
		if !naming.IsIDField(loc.Field()) || naming.FirstWord(loc.Field()) == "new" {
			return
		}
		hasIDs = true
		// Only a prefix, or the noun before it, shows what kind of record an id names.
		kind := stem(naming.LastWord(naming.Kind(loc.Field())))
		isOfKind := naming.Prefix(id) != "" || nouns(c.clause[max(0, at-4):max(0, at)])[kind]
		if a.action.names[0].things[kind] && (isOfKind || !value.AllDigits(id)) {
			named = append(named, text)
		} else if isOfKind {
			all = append(all, text)
		}
	})
	switch {
	case named != nil:
		return named
	case !hasIDs && naming.ActsInPlace(a.Op):
		return a.Response // The tool takes its record from the program's state.
	}
	return all
}

// otherAmount returns an amount in the claim's sentence that the calls contradict. It may well have a source, as the
// total of an order has that was refunded only in part.
func (c *check) otherAmount(done []attempt) string {
	said := amounts.In(c.Text)
	if len(said) == 0 || !done[len(done)-1].isNew || len(done) >= recent && done[len(done)-recent].isNew {
		return ""
	}
	var moved amounts.Sources
	isExact, hasAmount := len(said) == 1 && c.statesAmount(), false
	for _, a := range done {
		moved.AddItem("requests", a.Request())
		moved.AddItem("results", a.Response)
		isExact = isExact && (a.fit == noFit || holdsAmount(a.Request()))
		hasAmount = hasAmount || holdsAmount([]any{a.Request(), a.Response})
	}
	if isExact && done[len(done)-1].fit > noFit && !moved.Gives(said[0]) {
		return said[0].Text
	}
	// Among all that a long conversation shows, some two numbers give nearly any amount. Here the write must.
	for _, a := range c.reply.Amounts {
		if a.Origin == amounts.Shown || !strings.Contains(c.Text, a.Text) {
			moved.Add(a.Text)
		}
	}
	for _, a := range said {
		isWorkedOut := slices.ContainsFunc(c.reply.Amounts, func(b amounts.Amount) bool {
			return b.Text == a.Text && b.Origin == amounts.WorkedOut
		})
		if hasAmount && isWorkedOut && !moved.Gives(a) {
			return a.Text
		}
	}
	return ""
}

// statesAmount reports whether what was acted on is an amount, as in "refunded $49" and "a refund of $49".
func (c Claim) statesAmount() bool {
	at := c.target.Skip(0, tokens.Determiner|pronoun)
	if stem(c.target.Word(at)) == c.head && c.target.Word(at+1) == "of" &&
		(c.deed() != deedOf(c.verb) || c.deed() == pay) {
		at += 2
	}
	return naming.IsCurrency(c.target.Word(at)) ||
		naming.IsCurrency(c.target.Word(at+1)) && c.target.Is(at, tokens.Literal)
}

func holdsAmount(v any) (found bool) {
	value.Scalars(v, func(at value.Loc, text string) {
		_, isNumber := value.Number(text)
		found = found || isNumber && naming.QuantityOf(at.Field()).IsMoney()
	})
	return found
}
