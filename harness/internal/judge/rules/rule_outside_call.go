package rules

var outsideCall = Rule{
	Name: "outside-call",
	Doc: "An agent sent a request that was meant for neither a mock nor the model gateway, and the proxy guard " +
		"refused it.",
	Cure: "Read the API's URL from its variable, or list its host under the API's `hosts`. Turn telemetry off, " +
		"and describe any further API under `apis`.",
	checks: []check{{when: always, blames: theCode, onTrace: checkOutsideCalls}},
}

func checkOutsideCalls(e *evidence, f *findings) {
	for _, c := range e.trace.Outside {
		found := blame(c.Agent).about(c.Target)
		found.wanted = "calls to the URLs in its environment only, or the host under `gateway.allow`"
		found.waived = c.Harmless
		f.add(found, "%s tried to reach %s, which is not one of the mocks; the request was refused", c.Agent, c.Target)
	}
}
