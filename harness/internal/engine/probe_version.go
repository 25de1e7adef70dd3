package engine

import (
	"encoding/json"
	"regexp"

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/internal/rules"
	"example.com/baton/internal/value"
)

// versionProbe gives the handoff a version that no receiver can know.
func versionProbe() probe {
	return probe{name: "unknown-version", cases: func(sc *Scenario, receiver *project.Agent) ([]*Case, error) {
		return []*Case{sc.newCase(rules.UnknownVersion, "", playUnknownVersion, receiver)}, nil
	}}
}

func playUnknownVersion(s *session) error {
	handoff, err := s.handoff()
	if err != nil {
		return err
	}
	path := s.scenario.contract.Version
	matches := path.Select(handoff)
	if len(matches) == 0 {
		return s.broken("accepted-version", path.Pos, "the handoff holds no version at %s; send one, or give its path under version", path)
	}
	for _, match := range matches {
		handoff = value.Set(handoff, match.At, futureVersion(match.Value))
	}
	return s.receive(handoff)
}

var majorVersion = regexp.MustCompile(`\d+|$`)

// futureVersion keeps the type and the form, so that the receiver can refuse nothing but the version:
// v1.2 gives v9999.2, and 2026-01-01 gives 9999-01-01.
func futureVersion(version any) any {
	const major = "9999"
	text, isText := version.(string)
	if !isText {
		return json.Number(major)
	}
	at := majorVersion.FindStringIndex(text)
	return text[:at[0]] + major + text[at[1]:]
}
