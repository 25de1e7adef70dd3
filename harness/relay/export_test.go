package relay

import "time"

// SetLeaseTerm lets a test wait less long for a task to be taken over.
func (r *Relay) SetLeaseTerm(term time.Duration) { r.leaseTerm = term }
