package reply

import "example.com/baton/harness/internal/prose/tokens"

type (
	class = tokens.Class
	span  = tokens.Span
	match = tokens.Match[cue]
)

// These are the classes of the small words that give a sentence its structure. Each language lists its own.
const (
	negative class = tokens.FirstFreeClass << iota // It denies the noun after it: "no".

	link          // It ties an id to its record: "of" in "the id of the order".
	possessive    // It ties a record to its id: "'s" in "the order's id".
	preposition   // It ends a noun and starts something that only describes it.
	purpose       // It says what a request is for, and so ends it: "to find".
	cause         // It is a preposition that may also start a clause: "as".
	pronoun       // "you", "it"
	speaker       // It is a pronoun for the agent itself.
	address       // It turns to the reader: "please", "could you".
	verb          // It is an auxiliary, or a common verb that is no noun.
	chooser       // It asks for one of several: "which".
	picker        // It does so with no noun, among things that were named before: "which one".
	placeholder   // It stands for things that are named next: "the following", "details".
	backReference // It stands for things that were named before: "it", "those".
	exampleBefore // It comes before an example: "such as".
	likeness      // It does so only where the talk is of ids: "like".
	exampleAfter  // It comes after an example, or after a length: "digits".
	settled       // It says that an item of a list is not wanted: "received", "optional".
	elsewhere     // It says that something is to be given to another: "to the driver".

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

var impliedClasses = map[class]class{speaker: pronoun, likeness: exampleBefore}

// endsNoun holds the classes that cannot be part of a compound noun.
const endsNoun = determiner | negative | link | preposition | conjunction | opener | condition | pronoun | address |
	verb | filler | chooser | purpose | punctuation
