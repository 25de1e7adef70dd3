package engine

import (
	"example.com/baton/harness/internal/run/agent"
	"example.com/baton/harness/trace"
)

// A soloCollector runs one program under no contract. Its trace has no handoff.
type soloCollector struct{ *run }

func newSoloCollector(r *run) collector { return soloCollector{r} }

func (c soloCollector) start() error {
	_, err := c.talkTo(c.testCase.Agents[0], agent.Conversation{})
	return err
}

func (c soloCollector) collect() (*evidence, error) {
	return newEvidence(c.run, trace.New(c.log.Events())), nil
}
