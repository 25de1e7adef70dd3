package engine

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"

	"example.com/baton/harness/internal/run/lane"
)

// equip gives a new slot the listeners and variables of each service, which last as long as the slot. The gateway has
// the last listener, since its proxy lets through those that the slot has by then.
func equip(s *Suite, slot *lane.Slot) error {
	for _, open := range []func(*Suite, *lane.Slot) error{
		openMockListeners, openPeerListener, openTaskListener, openGatewayListener, openHosts,
	} {
		if err := open(s, slot); err != nil {
			return err
		}
	}
	return nil
}

// attach points a slot's listeners at a run, before each delivery. [withPeer] does so for its peer.
func attach(r *run, slot *lane.Slot) {
	attachMocks(r, slot)
	attachTasks(r, slot)
	attachGateway(r, slot)
}

// newToken returns a credential for a slot's variable. It has letters and digits alone, which fit a header, a query
// and a password. Under a watch it stays the same, since warm interpreters hold it.
func newToken(slot *lane.Slot, variable string) string {
	return cmp.Or(slot.Inherited(variable), "baton"+strings.ToLower(rand.Text()))
}

// keepSecret has a token hidden in all that the run reports or records.
func (r *run) keepSecret(token string) {
	if token != "" && !slices.Contains(r.secrets.Tokens, token) {
		r.secrets.Tokens = append(slices.Clip(r.secrets.Tokens), token)
	}
}
