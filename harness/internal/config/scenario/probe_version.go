package scenario

import (
	"encoding/json"

	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

// versionProbe gives the handoff a version that no receiver can know.
var versionProbe = probeType{
	name: "unknown-version",
	plan: func(p planning) []*Case {
		return []*Case{p.newCase("unknown-version", "",
			replacement(trace.RaiseVersion, p.Under.Version, futureVersion))}
	},
}

var majorVersion = value.Pattern(`\d+|$`)

// futureVersion keeps the type and the form, so that the receiver can refuse nothing but the version:
// v1.2 gives v9999.2, and 2026-01-01 gives 9999-01-01.
func futureVersion(version any) any {
	const major = "9999"
	text, isText := version.(string)
	if !isText {
		return json.Number(major)
	}
	at := majorVersion().FindStringIndex(text)
	return text[:at[0]] + major + text[at[1]:]
}
