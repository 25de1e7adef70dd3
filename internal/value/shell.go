package value

import "strings"

// ShellWord quotes text as one word of a POSIX shell's command line.
func ShellWord(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
