package project

import (
	"cmp"

	"example.com/baton/internal/value"
)

// preset is what a contract gets for naming one of the shapes in openapi/handoffs.yaml.
type preset struct {
	schema, replySchema      string
	prose, volatile, records []string

	// These say where the shape keeps something. What it is tied to is the contract's to say.
	actions, approval, openQuestions string

	successFields, replyLimits, provenance string
}

func presets() map[string]preset {
	return map[string]preset{
		"task": {
			schema: "TaskHandoff", replySchema: "TaskReply",
			prose:    []string{"decisions[*].basis", "open_questions[*]"},
			volatile: []string{"task_id"},
			actions:  "constraints.actions_taken", approval: "constraints.human_approval_granted",
			openQuestions: "open_questions",
		},
		"packet": {
			schema: "Packet", replySchema: "Return",
			prose:         []string{"subgoal", "constraints", "inputs.user_goal_digest"},
			volatile:      []string{"run_id", "handoff_id"},
			successFields: "success_fields", replyLimits: "constraints",
		},
		"support": {
			schema: "SupportContext", replySchema: "TaskReply",
			prose:         []string{"context_summary", "decision_trail[*].basis", "customer_state.pending_items[*]"},
			records:       []string{"tool_cache"},
			openQuestions: "customer_state.pending_items", provenance: "provenance",
		},
		"message": {
			schema: "TaskMessage", replySchema: "Acknowledgement",
			prose:    []string{"task", "goal"},
			volatile: []string{"timestamp"},
			approval: "constraints.human_approval_granted",
		},
	}
}

// replyProse is where the replies of all the presets hold an agent's own words.
var replyProse = []string{"summary", "question", "questions[*]", "error", "errors[*]"}

// applyPreset adds the preset's lists to the contract's, and fills in what the contract leaves out.
func (c *Contract) applyPreset() error {
	c.fill(&c.Version, "schema_version")
	if c.Preset.Text == "" {
		return nil
	}
	shape, known := presets()[c.Preset.Text]
	if !known {
		return c.Preset.Unknown("preset", Names(presets()))
	}
	c.Schema = cmp.Or(c.Schema, c.presetSchema(shape.schema))
	c.ReplySchema = cmp.Or(c.ReplySchema, c.presetSchema(shape.replySchema))
	c.extend(&c.Prose, shape.prose)
	c.extend(&c.Prose, replyProse)
	c.extend(&c.Volatile, shape.volatile)
	c.extend(&c.Records, shape.records)
	c.fill(&c.Provenance, shape.provenance)
	for i := range c.Approvals {
		c.fill(&c.Approvals[i].Granted, shape.approval)
	}
	for i := range c.OpenQuestions {
		c.fill(&c.OpenQuestions[i].Path, shape.openQuestions)
	}
	if shape.actions != "" {
		c.Actions = cmp.Or(c.Actions, &Actions{})
		c.fill(&c.Actions.Path, shape.actions)
	}
	if shape.successFields != "" {
		c.Returns = cmp.Or(c.Returns, &Returns{})
		c.fill(&c.Returns.Fields, shape.successFields)
		c.fill(&c.Returns.Limits, shape.replyLimits)
	}
	if shape.records != nil {
		c.Budgets.Pos = cmp.Or(c.Budgets.Pos, c.Preset.Pos)
		c.Budgets.Refetches = cmp.Or(c.Budgets.Refetches, new(0))
	}
	return nil
}

func (c *Contract) presetSchema(name string) *Schema {
	return &Schema{Ref: value.Name{Text: "handoffs.yaml#/components/schemas/" + name, Pos: c.Preset.Pos}, builtIn: true}
}

// fill sets a path that the contract left out. Findings about it point to the preset's line.
func (c *Contract) fill(path *value.Path, text string) {
	if path.IsZero() && text != "" {
		*path, _ = value.ParsePath(text) // the presets' paths are constant, and tested
		path.Pos = cmp.Or(c.Preset.Pos, c.Pos)
	}
}

func (c *Contract) extend(paths *[]value.Path, texts []string) {
	for _, text := range texts {
		var path value.Path
		c.fill(&path, text)
		*paths = append(*paths, path)
	}
}
