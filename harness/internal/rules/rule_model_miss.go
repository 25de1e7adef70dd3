package rules

var modelMiss = Rule{
	Name: "model-miss",
	Doc: "An agent's model request has no answer in the recording or the script. The failure shows how it differs from the" +
		" nearest one.",
	Cure: "If the prompt, the tools or the data were meant to change, record again with `--record`, or extend the " +
		"scenario's `model`.",
}
