package naming

var notFound = Pattern(`(?i)not.found|no such|does ?n[o']t exist|\bno \w+(?: \w+)? (?:was )?found|` +
	`(?:invalid|unknown).(?:\w+.)?(?:id|number)\b|^(?:no|0) (?:results|matches)\b`)

// SaysNotFound reports whether a text holds words with which a tool or an API turns an id away as unknown.
func SaysNotFound(text string) bool { return notFound().MatchString(text) }
