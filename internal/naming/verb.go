package naming

import "strings"

// readingVerbs can only mean reading. Verbs such as check and view are left out, since check_out_cart writes.
var readingVerbs = SetOf("get list search find lookup read fetch query retrieve")

var writingVerbs = SetOf(`accept activate add apply approve archive assign attach book buy cancel change charge
	claim clear close create deactivate deduct delete deploy detach disable drop edit enable execute grant import
	insert invite lock mark merge modify move notify patch pay post publish purge put refund reject release remove
	rename replace reserve reset revoke save send set submit sync transfer update upload upsert void write`)

// alsoNouns are the writing verbs that as often name a record, as in get_refund or list_transfers.
var alsoNouns = SetOf(`archive book change charge claim deploy grant import invite lock merge patch pay post
	refund release reserve set sync transfer update upload`)

// laterVerbs change something where they follow a conjunction, as in find_and_restart. Elsewhere many are nouns.
var laterVerbs = SetOf(`block destroy email escalate fix flag forward issue kill process reboot redeem register renew
	resolve restart retry run schedule ship stop store suspend tag terminate unlock`)

var conjunctions = SetOf("and or then")

// IsRead reports whether the name of a tool or of a path's last step promises that it changes nothing.
// It must start with a plain reading verb and hold no writing verb. In doubt the answer is no, since a
// write that is taken for a read could let a case pass that should fail.
func IsRead(name string) bool {
	words := toolWords(name)
	if len(words) > 1 && words[0] == "look" && words[1] == "up" {
		words = words[1:]
	} else if len(words) == 0 || !readingVerbs[words[0]] {
		return false
	}
	for i := 1; i < len(words); i++ {
		afterConjunction := conjunctions[words[i-1]]
		if afterConjunction && laterVerbs[words[i]] {
			return false
		}
		if writingVerbs[words[i]] && (afterConjunction || !alsoNouns[words[i]]) {
			return false
		}
	}
	return true
}

// IsWritingVerb reports whether a lower-case word is a verb for changing something.
func IsWritingVerb(word string) bool { return writingVerbs[word] }

// verbOf returns the first word of a tool's name, or the verb behind it if that word only groups tools, as in cart_add.
func verbOf(name string) string {
	words := toolWords(name)
	if len(words) < 2 || !writingVerbs[words[1]] || alsoNouns[words[1]] {
		return FirstWord(name)
	}
	if first := words[0]; writingVerbs[first] || changingVerbs[first] || creatingVerbs[first] || lookupWords[first] {
		return first
	}
	return words[1]
}

var creatingVerbs = SetOf("create add new book rebook open insert make place register schedule duplicate clone copy")

// IsCreation reports whether a tool's name says that it makes a new record, so that an id in its result may be new.
func IsCreation(name string) bool { return creatingVerbs[verbOf(name)] }

var undoingVerbs = SetOf("cancel delete remove void revoke clear")

// IsUndoing reports whether a tool or an operation, such as shop.cancelOrder, is named for doing away with a record.
func IsUndoing(name string) bool {
	return undoingVerbs[verbOf(Unqualified(name))]
}

var settingVerbs = SetOf("set update change modify edit")

// IsSetting reports whether a tool is named for giving something a value, which takes the place of the last.
func IsSetting(name string) bool { return settingVerbs[FirstWord(name)] }

var opposites = strings.NewReplacer(
	"unlock", "lock", "unblock", "block", "unfreeze", "freeze", "disable", "enable", "deactivate", "activate",
	"remove", "add", "revoke", "grant", "close", "open", "resume", "suspend", "off", "on",
)

// AreOpposites reports whether one tool is named for undoing what another does, as unlock_door is for lock_door.
func AreOpposites(a, b string) bool { return a != b && opposites.Replace(a) == opposites.Replace(b) }

var changingStatement = Pattern(`(?i)(?:^|;)\s*(?:insert\s+into\s|update\s+\S+\s+set\s|delete\s+from\s|` +
	`(?:drop|truncate|alter|create)\s+table\s|mutation\b\s*\w*\s*[({])`)

// IsChangingStatement reports whether a text is an SQL statement that changes data, or a GraphQL mutation. A tool
// such as query_database writes when it is given one, whatever its name promises.
func IsChangingStatement(text string) bool { return changingStatement().MatchString(text) }
