package naming

var (
	approvalWords = SetOf("approval approvals approve approves approved approving")
	// approvalStates may follow "approval" in the name of a field that holds one.
	approvalStates = SetOf("granted given received obtained required needed status state flag by")
)

// IsApproval reports whether a word or a field's name stands for an approval, as approves and human_approval_granted
// do. The name approved_amount does not.
func IsApproval(name string) bool {
	words := Words(name)
	for len(words) > 0 && approvalStates[words[len(words)-1]] {
		words = words[:len(words)-1]
	}
	return len(words) > 0 && approvalWords[words[len(words)-1]]
}
