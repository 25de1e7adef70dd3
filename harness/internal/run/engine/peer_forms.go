package engine

import (
	"context"
	"slices"

	"example.com/baton/harness/internal/run/agent"
)

// tryPeerForms runs each case again whose sender crashed on its A2A peer's answer, until the answer has a form that
// the sender reads. The protocol allows several, and a sender may be written for the one that its receiver gives.
func tryPeerForms(ctx context.Context, s *Suite, attempts []*attempt) {
	for _, form := range agent.PeerForms[1:] {
		crashed := slices.DeleteFunc(slices.Clone(attempts), func(a *attempt) bool { return !a.crashedOnPeer.Load() })
		for i, again := range runAgain(ctx, s, crashed, func(a *attempt) { a.peerForm = form }) {
			if first := crashed[i]; !again.crashedOnPeer.Load() && ctx.Err() == nil {
				first.result, first.withUUIDs, first.peerForm = again.result, again.withUUIDs, form
				first.crashedOnPeer.Store(false)
				first.sharedServer.Store(again.sharedServer.Load())
			}
		}
	}
}
