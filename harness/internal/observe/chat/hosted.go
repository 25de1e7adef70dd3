package chat

// WithHostedCalls returns messages in which each step of a provider's own tool stands as the call or the result
// that it is.
func WithHostedCalls(messages []Message) []Message { return messages }
