package naming

var (
	valueNouns   = SetOf("method address email name username key token")
	partialNouns = SetOf("phone telephone mobile confirmation tracking serial security verification")
	otherThings  = SetOf("name email address portal service system api database agent intake support")
	otherRecords = SetOf(`parent child sub new replacement other different alternate alternative second secondary backup
		bank gift manager supervisor approver referrer spouse`)

	approvalWords = SetOf("approval approvals approve approves approved approving")
	// approvalStates may follow "approval" in the name of a field that holds one.
	approvalStates = SetOf("granted given received obtained required needed status state flag by")
)

// IsValueNoun reports whether a name that ends in this noun is itself something to be told, as a payment method is.
// Any other noun is taken for a record, which fewer wordings ask for.
func IsValueNoun(word string) bool { return valueNouns[word] }

// NeedsItsNumber reports whether a noun means something else without "number" or "code", as phone and confirmation do.
func NeedsItsNumber(word string) bool { return partialNouns[word] }

// NamesAnotherThing reports whether a word turns the noun before it into something else: a patient portal is no
// patient. The list is short, so it errs toward finding the noun.
func NamesAnotherThing(word string) bool { return otherThings[word] }

// MarksOtherRecord reports whether a word in front of a noun picks another record than the one at hand: a parent
// ticket is not the ticket. Most words, such as "delivered" or a vendor's name, only describe it.
func MarksOtherRecord(word string) bool { return otherRecords[word] }

// IsApproval reports whether a word or a field's name stands for an approval, as approves and human_approval_granted
// do. The name approved_amount does not.
func IsApproval(name string) bool {
	words := Words(name)
	for len(words) > 0 && approvalStates[words[len(words)-1]] {
		words = words[:len(words)-1]
	}
	return len(words) > 0 && approvalWords[words[len(words)-1]]
}
