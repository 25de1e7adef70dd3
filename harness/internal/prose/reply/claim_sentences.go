package reply

import "example.com/baton/harness/internal/prose/tokens"

// Sentences splits a text for the reader of claims.
func Sentences(text string) []string { return tokens.Sentences(text) }
