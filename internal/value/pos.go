package value

import (
	"strings"

	"github.com/agnivade/levenshtein"

	"example.com/baton/harness/source"
)

// These types are public, because callers of the Go API meet them.
type (
	// Pos is a place in a file.
	Pos = source.Pos
	// Error is a mistake in a user's file.
	Error = source.Error
	// Difference is one field in which two values differ.
	Difference = source.Difference
)

// Usage returns a mistake in what the user asked for, which has no place in a file.
func Usage(format string, args ...any) *Error { return Pos{}.Errorf(format, args...) }

// Name is a word in a user's file that refers to something defined elsewhere.
type Name struct {
	Text string
	Pos  Pos
}

// String returns the word.
func (n Name) String() string { return n.Text }

// Unknown reports that n is none of the known names of a what ("agent", "key"), and offers the nearest.
func (n Name) Unknown(what string, known []string) *Error {
	err := n.Pos.Errorf("unknown %s %q", what, n.Text)
	switch nearest, distance := Nearest(n.Text, known); {
	case len(known) == 0:
		return err.WithFix("none is defined; add it first")
	case distance <= max(2, len(n.Text)/3):
		return err.WithFix("write %q", nearest)
	case len(known) <= 12:
		return err.WithFix("the nearest is %q; choose from %s", nearest, strings.Join(known, ", "))
	default:
		return err.WithFix("the nearest is %q", nearest)
	}
}

// Nearest returns the name in known that is fewest edits from name, ignoring case, and that number.
func Nearest(name string, known []string) (nearest string, distance int) {
	name = strings.ToLower(name[:min(len(name), 200)])
	for i, candidate := range known {
		d := levenshtein.ComputeDistance(name, strings.ToLower(candidate))
		if i == 0 || d < distance || d == distance && candidate < nearest {
			nearest, distance = candidate, d
		}
	}
	return nearest, distance
}
