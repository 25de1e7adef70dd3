package rules

var outsideCall = Rule{
	Name: "outside-call",
	Doc:  "An agent sent a request that was meant for neither a mock nor the model gateway, and the proxy guard refused it.",
	Cure: "Read the API's URL from its variable, and turn telemetry off. Describe any further API under `apis`.",
}
