package trace

// Action is something that an agent can do: a tool that it was offered, or an operation of an API.
type Action struct {
	// Name is as [Call.Op] gives it.
	Name        string
	Description string
	// Parameters is the JSON Schema of a tool's arguments.
	Parameters any
	// Writes says that it changes something or hands the work over, and MayOnlyRead that this is only assumed.
	Writes, MayOnlyRead bool
}
