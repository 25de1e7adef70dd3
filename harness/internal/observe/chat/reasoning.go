package chat

import (
	"slices"

	"example.com/baton/internal/value"
)

// plainReasoning are the fields of a message in which servers that imitate Chat Completions give reasoning as text.
var plainReasoning = []string{"reasoning", "reasoning_content"}

var (
	// thoughtSignatures are the fields in which Gemini puts its encrypted reasoning beside a call or a text.
	thoughtSignatures = []string{"thoughtSignature", "thought_signature"}
	// sealFields are those of a piece of reasoning that hold it encrypted, or name it in the provider's store.
	sealFields = append(
		[]string{"signature", "encrypted_content", "data", "redactedContent", "id"}, thoughtSignatures...)
)

var anyWord = value.Pattern(`\S+`)

// Seals returns the texts in the history from which the provider restores reasoning that Baton cannot read. Beside a
// seal stands at most a summary.
func (r *Request) Seals() (seals []string) {
	for _, key := range r.Format.conversationFields {
		value.Walk(r.body[key], func(at value.Loc, v any) bool {
			if r.Format.codec.isReasoning(value.AsObject(v)) {
				seals = append(seals, value.Texts(value.Named(v, sealFields...))...)
				return false
			}
			if slices.Contains(thoughtSignatures, at.Field()) && !value.Blank(v) && v != unsignedCall {
				seals = append(seals, value.Text(v))
			}
			return true
		})
	}
	return seals
}

// DropReasoning takes out of the history the hidden reasoning that holds a text for which drop is true. A signed piece
// cannot be edited, so it goes whole. Plain text only loses words, and a thought signature gives way to Google's
// stand-in, because some servers refuse a call without them.
func (r *Request) DropReasoning(drop func(text string) bool) {
	for _, key := range r.Format.conversationFields {
		isEdited := false
		isDropped := func(part any) bool {
			return r.Format.codec.isReasoning(value.AsObject(part)) && slices.ContainsFunc(value.Texts(part), drop)
		}
		rest := value.Map(r.body[key], func(at value.Loc, v any) (any, bool) {
			text, isText := v.(string)
			switch {
			case isDropped(v):
				isEdited = true
				return value.Drop, true
			case isText && r.Format == Completions && slices.Contains(plainReasoning, at.Field()) && drop(text):
				isEdited = true
				return withoutWords(text, drop), true
			case isText && slices.Contains(thoughtSignatures, at.Field()) && drop(text):
				isEdited = true
				return unsignedCall, true
			}
			return nil, false
		})
		if !isEdited {
			continue
		}
		if r.Format == Responses {
			unlinkItems(value.Objects(r.body[key]), value.Objects(rest), isDropped)
		}
		r.body[key] = rest
		r.edited = true
		r.readHistory()
	}
}

// withoutWords returns text less the words for which drop is true. It is never empty, and drop is false for it.
func withoutWords(text string, drop func(text string) bool) string {
	rest := anyWord().ReplaceAllStringFunc(text, func(word string) string {
		if drop(word) {
			return ""
		}
		return word
	})
	if rest == "" || drop(rest) {
		return " "
	}
	return rest
}

// unlinkItems takes the id from each message and call that was made with a dropped reasoning item. OpenAI looks an id
// up, and refuses the request if that item's reasoning is absent. The kept items are all the others, in order.
func unlinkItems(all, kept []object, isDropped func(item any) bool) {
	lacksReasoning := false
	for _, item := range all {
		if isDropped(item) {
			lacksReasoning = true
			continue
		}
		switch value.AsString(item["type"]) {
		case "reasoning":
			lacksReasoning = false
		case "", "message", "function_call", "custom_tool_call":
			if lacksReasoning {
				delete(kept[0], "id")
			}
		}
		kept = kept[1:]
	}
}
