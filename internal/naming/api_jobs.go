package naming

import (
	"slices"
	"strings"
)

var (
	// certainJobNouns always mean work that runs in the background.
	certainJobNouns = SetOf("operation job action execution run")
	// possibleJobNouns mean that only where a write answers 202. Elsewhere a task may be an item of a to-do list.
	possibleJobNouns = SetOf("task request status batch import export process command activity result queue")
)

// IsJob reports whether a collection of this name may hold work that runs in the background.
func IsJob(collection string) bool {
	return IsAlwaysJob(collection) || possibleJobNouns[Singular(LastWord(collection))]
}

// IsAlwaysJob reports whether a collection of this name holds such work, whatever status its writes answer with.
func IsAlwaysJob(collection string) bool { return certainJobNouns[Singular(LastWord(collection))] }

// JobFields are the usual names of a job's fields.
var JobFields = struct {
	State    Set // is the last word of an enum that says how the job is getting on
	Finished Set // is true once it has succeeded
	Percent  Set
	Subject  Set // holds the id of the record that it works on
}{
	State:    SetOf("status state phase result outcome conclusion"),
	Finished: SetOf("done finished complete completed isdone isfinished iscomplete iscompleted success succeeded"),
	Percent:  SetOf("progress percent percentage percentcomplete progresspercent"),
	Subject:  SetOf("resourceid targetid entityid objectid"),
}

var pollURLs = SetOf(`location operationlocation contentlocation azureasyncoperation statusurl statusuri statuslink
	pollurl pollingurl monitorurl joburl taskurl operationurl`)

// IsPollURL reports whether a header or a field of an accepted write's response says where to poll.
func IsPollURL(name string) bool { return pollURLs.HasName(name) }

var (
	succeededStates = strings.Fields(`succeeded success successful completed complete done finished processed
		ready available active ok`)
	pendingStates = strings.Fields(`pending queued accepted notstarted created submitted scheduled waiting new
		running inprogress processing started`)
	stateNegations = SetOf("not partial partially")
)

// IsPendingState reports whether a job in this state has yet to end.
func IsPendingState(state string) bool { return JobState([]string{state}, false) != "" }

// JobState returns the one of a job's states that means success, or else the one that means that it has only begun.
// A state may have a prefix, as JOB_STATE_SUCCEEDED does. It returns "" if there is no such state.
func JobState(states []string, finished bool) string {
	wanted := pendingStates
	if finished {
		wanted = succeededStates
	}
	if state := Pick(states, wanted...); state != "" {
		return state
	}
	for _, want := range wanted {
		i := slices.IndexFunc(states, func(state string) bool {
			return LastWord(state) == want && !stateNegations.HasAny(Words(state))
		})
		if i >= 0 {
			return states[i]
		}
	}
	return ""
}
