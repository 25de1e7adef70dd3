package reply

import "example.com/baton/harness/internal/prose/tokens"

type (
	class = tokens.Class
	span  = tokens.Span
	match = tokens.Match[cue]
)

// These classes come from a language's words. The fields of [wordClasses] describe them.
const (
	negative class = tokens.FirstFreeClass << iota
	link
	possessive
	preposition
	purpose
	cause
	pronoun
	speaker
	address
	verb
	chooser
	picker
	placeholder
	backReference
	exampleBefore
	likeness
	exampleAfter
	settled
	elsewhere

	// These classes come from a token's place.

	example     // It is part of an example.
	conditional // It stands in a clause such as "if the id is missing".
	denied      // It is part of a wording that only looks like a request.
	addressed   // It follows "please" or "could you", so that a verb here is a command.
)

// These are the classes that every reader of tokens shares.
const (
	punctuation = tokens.Punctuation
	literal     = tokens.Literal
	capitals    = tokens.Capitals
	joined      = tokens.Joined
	filler      = tokens.Filler
	determiner  = tokens.Determiner
	opener      = tokens.Opener
	condition   = tokens.Condition
	and         = tokens.And
	or          = tokens.Or
	conjunction = tokens.Conjunction
)

// endsNoun holds the classes that cannot be part of a compound noun.
const endsNoun = determiner | negative | link | preposition | conjunction | opener | condition | pronoun | address |
	verb | filler | chooser | purpose | punctuation
