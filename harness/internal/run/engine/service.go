package engine

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"

	"example.com/baton/harness/internal/run/lane"
)

// A service is something that agents reach over loopback.
type service struct {
	// open gives a new slot the service's listeners and variables, which last as long as the slot.
	open func(*Suite, *lane.Slot) error
	// attach points those listeners at a run. It is called before each delivery.
	attach func(*run, *lane.Slot)
}

func services() []service {
	return []service{
		{openMockListeners, attachMocks},
		{openPeerListener, func(*run, *lane.Slot) {}}, // See withPeer.
		{openTaskListener, attachTasks},
		// The gateway has the last listener, since its proxy lets through those that the slot has by then.
		{openGatewayListener, attachGateway},
		{openHosts, func(*run, *lane.Slot) {}}, // It leads to the mocks' listeners.
	}
}

func equip(s *Suite, slot *lane.Slot) error {
	for _, service := range services() {
		if err := service.open(s, slot); err != nil {
			return err
		}
	}
	return nil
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
