package diff

import (
	"fmt"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/judge/snapshot"
	"example.com/baton/internal/value"
)

// describeAppChange says in words how the golden of a handoff inside an app has changed.
func describeAppChange(c *project.Contract, d value.Difference) string {
	part, name, _ := strings.Cut(d.Path, ".")
	tool, parameter, _ := strings.Cut(name, ".")
	switch {
	case part == "tools" && tool != "" && parameter == "" && d.Change == "added":
		return fmt.Sprintf("%s now has the tool %s", c.To, tool)
	case part == "tools" && tool != "" && parameter == "" && d.Change == "removed":
		return fmt.Sprintf("%s no longer has the tool %s", c.To, tool)
	case part == "tools":
		return fmt.Sprintf("%s's tools have changed: %s", c.To, strings.TrimPrefix(value.Describe(d), "tools."))
	case (part == "ids" || part == "facts") && name != "":
		d.Path = name
	}
	return describeHandoffChange(c.From.Text, d)
}

// lostIDs returns a line for each id that crossed in the base and no longer does, although a tool of the
// receiver still takes it. An app's agents are deployed together, so no old handoff can be in flight,
// and this is the one way in which a golden alone shows a break.
func lostIDs(c *project.Contract, before, after *snapshot.Snapshot) (lines []string) {
	part := func(s *snapshot.Snapshot, key string) any { return value.Loc{key}.In(s.Handoff) }
	idsBefore, idsAfter := value.AsObject(part(before, "ids")), value.AsObject(part(after, "ids"))
	for _, name := range project.Names(idsBefore) {
		_, places := value.RemoveIDs(after.Handoff, value.Literals(idsBefore[name]), name)
		stillCrosses := idsAfter[name] != nil || len(places) > 0 || after.SaysLater(name)
		if !stillCrosses && value.HasToken(value.Text(part(after, "tools")), name) {
			lines = append(lines, fmt.Sprintf("%s no longer gets %s, which one of its tools still takes", c.To, name))
		}
	}
	return lines
}
