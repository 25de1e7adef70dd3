package naming

import (
	"net/http"
	"slices"
	"strings"
)

// The api_*.go files hold the names that HTTP APIs commonly use. Every entry is squashed (see [Squash]), and a slice
// lists the likeliest name first. A name that is missing here makes a mock less lifelike, and decides no verdict.

// RecordFields are the usual names of a record's fields.
var RecordFields = struct {
	OtherID       []string // holds the id where no field is named like one
	NewID         []string // holds the id in the response to a create, where the record has no such field
	ChosenKey     []string // holds a name that the client chooses, and that a path may then use
	Metadata      []string // is an object that holds the id or the key
	Status        []string
	Deleted       []string
	OmittedEnding []string // ends a field's name, but not that of a filter on it, as in created for created_at
	CreatedTime   Set
	Identifying   Set // stands for an embedded record when a filter is compared with that record
	Text          Set // a search matches any part of it
	Attributes    Set // holds the record's own fields, one level down
}{
	OtherID:       strings.Fields("uuid guid sid key code slug number ref reference token handle"),
	NewID:         strings.Fields("resourceid createdid insertedid newid recordid objectid identifier uuid guid uid"),
	ChosenKey:     strings.Fields("name key slug code handle alias username login title"),
	Metadata:      strings.Fields("metadata meta sys"),
	Status:        strings.Fields("status state"),
	Deleted:       strings.Fields("deleted is_deleted"),
	OmittedEnding: strings.Fields("at on date cents"),
	CreatedTime:   SetOf("created createdat createdon createddate createdtime createtime"),
	Identifying:   SetOf("id name value email"),
	Text:          SetOf("name title subject description"),
	Attributes:    SetOf("attributes properties fields"),
}

// ReferenceWords are the first words of a field's name that bear on whether it refers to a record.
var ReferenceWords = struct {
	// Role may stand before a noun without changing what it names, as in billing_customer_id. Other words may not:
	// an external_customer_id is some other system's.
	Role Set
	// CallersOwn starts the name of a key that the caller makes up, which may look like any id.
	CallersOwn Set
}{
	Role: SetOf(`parent child source destination target from to original new old default primary related linked
		billing shipping assigned owner`),
	CallersOwn: SetOf("idempotency external client request"),
}

// EnvelopeFields are the usual names of the fields around a response's records.
var EnvelopeFields = struct {
	Payload    []string // holds the records
	Aside      Set      // holds a list of something else
	Success    Set      // is true when all went well
	StatusCode Set      // repeats the HTTP status
}{
	Payload: strings.Fields(`data items results result records record item value values list content entries elements
		objects rows resources resource hits response payload embedded`),
	Aside:      SetOf("errors warnings links included messages facets"),
	Success:    SetOf("success succeeded ok"),
	StatusCode: SetOf("status statuscode"),
}

// ErrorFields are the usual names of an error body's fields, less a leading "error".
var ErrorFields = struct {
	Message    Set // holds the sentence, or the objects that do; "s" is what remains of "errors"
	StatusCode Set // as a number, repeats the HTTP status
	Category   Set // as an enum, gives the kind of error
	Code       Set // as free text, gives the kind of error
	Parameter  Set // names the argument at fault
}{
	Message:    SetOf("s message messages msg detail details description summary reason text"),
	StatusCode: SetOf("status statuscode httpstatus httpstatuscode code"),
	Category:   SetOf("code type status category"),
	Code:       SetOf("code type typename name"),
	Parameter:  SetOf("param parameter field"),
}

var errorCodeWords = map[int]string{
	http.StatusUnauthorized:    "unauthorized unauthenticated authentication auth invalidrequest request",
	http.StatusForbidden:       "forbidden permission denied scope authoriz invalidrequest request",
	http.StatusNotFound:        "notfound missing invalidrequest request invalid",
	http.StatusConflict:        "conflict duplicate exists invalidrequest request invalid",
	http.StatusTooManyRequests: "ratelimit toomany limit api",
}

// ErrorCodeWords returns the words that an API's error code for an HTTP status may hold, likeliest first.
func ErrorCodeWords(status int) []string {
	if words, ok := errorCodeWords[status]; ok {
		return strings.Fields(words)
	}
	if status >= http.StatusInternalServerError {
		return strings.Fields("unavailable internal server api")
	}
	return strings.Fields("invalidrequest badrequest validation invalid request")
}

// IsStatusField reports whether a name ends in status or state.
func IsStatusField(name string) bool { return slices.Contains(RecordFields.Status, LastWord(name)) }
