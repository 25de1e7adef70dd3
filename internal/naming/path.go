package naming

import "slices"

// commandVerbs start the name of a command, although they do not say by themselves that anything changes.
var commandVerbs = SetOf("bulk calculate collect generate retry validate verify")

// commandsThoughNouns are the verbs that can name a record, and yet nearly always start a command in a path.
var commandsThoughNouns = SetOf("change import merge set sync update upload")

// IsCommand reports whether a step of a URL path names a command even if it ends in a plural, as add-tags does.
// A step that starts with a word such as refund or transfer is taken for a collection.
func IsCommand(step string) bool {
	verb := FirstWord(step)
	return commandVerbs[verb] || commandsThoughNouns[verb] || writingVerbs[verb] && !alsoNouns[verb]
}

// IsReadingStep is [IsRead] for the last step of a POST's path. There, "read" usually marks something as read.
func IsReadingStep(step string) bool { return IsRead(step) && FirstWord(step) != "read" }

var searchWords = SetOf("search query lookup find filter list all pagination count by")

// IsSearchStep reports whether a step under a collection, as in /invoices/search or /invoices/by-number, is another
// way to find its records. It does not say whether a POST to that path changes anything.
func IsSearchStep(step string) bool { return searchWords[FirstWord(step)] || IsReadingStep(step) }

// NamesWrite reports whether an operation's id holds a verb that can only mean a change, as createQuery does.
func NamesWrite(operationID string) bool {
	return slices.ContainsFunc(Words(operationID), func(word string) bool {
		return writingVerbs[word] && !alsoNouns[word]
	})
}
