package logs

import (
	"example.com/baton/internal/parallel"
	"example.com/baton/internal/value"
)

// panicked describes a panic that has been recovered from, so that it costs only this item.
func (i item) panicked(cause any) *unread {
	var pos value.Pos
	if i.trace != nil {
		pos = i.trace.Pos
	} else {
		pos = i.conversation.pos
	}
	return &unread{pos: pos, cause: "not judged", detail: parallel.Recovered(cause).Error()}
}
