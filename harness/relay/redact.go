package relay

import "example.com/baton/internal/value"

// hider returns what keeps credentials, card numbers and the APIs' private fields out of these values.
func (r *Relay) hider(values ...any) *value.Redactor { return r.world.Redactor(values...) }

// redact hides the secrets in v. The task's fields, if given, tell what else is an id.
func (r *Relay) redact(v any, fields flat) any { return r.hider(v, fields.nest()).Value(v) }
