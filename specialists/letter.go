package specialists

import (
	"context"
	"fmt"
	"strings"
)

// researcher notes down the refund terms of a subscription.
func researcher(ctx context.Context, t Task) (any, error) {
	id := t.Entity("subscription_id")
	if id == "" {
		return AskFor("subscription_id"), nil
	}
	terms, err := readPolicy(ctx, t.API("billing"), id)
	notes := fmt.Sprintf("Your plan allows refunds of up to %d cents.", terms.MaxRefundCents)
	return Step{Status: "ok", Summary: "The terms are in the notes.",
		Fields: Fields{Artifacts: map[string]any{"notes": notes}}}, err
}

// drafter writes a letter from the notes, and adds the account number when the reviewer wants it.
// It gets only the task's id, and reads the rest through the task API.
func drafter(ctx context.Context, t Task) (any, error) {
	if greeting, changed := t.Changed["constraints.greeting"]; changed {
		draft, err := t.Text(ctx, "draft")
		return drafted(strings.Replace(draft, fmt.Sprint(greeting.From), fmt.Sprint(greeting.To), 1)), err
	}
	task, _, err := t.Read(ctx)
	if err != nil {
		return nil, err
	}
	if task.Entity("customer_id") == "" {
		return AskFor("customer_id"), nil
	}
	reader, err := Get[customer](ctx, t.API("crm"), "/customers", task.Entity("customer_id"))
	if err != nil {
		return nil, err
	}
	notes, err := t.Text(ctx, "notes")
	draft := fmt.Sprintf("%s %s. %s", task.Constraints["greeting"], reader.Name, notes)
	if len(task.OpenQuestions) > 0 {
		draft += " Your account is " + reader.ID + "."
	}
	return drafted(draft), err
}

func drafted(draft string) Step {
	return Step{Status: "ok", Summary: "Please review the draft.",
		Fields: Fields{Artifacts: map[string]any{"draft": draft}}}
}

// reviewer sends a draft back until it names the customer's account.
func reviewer(ctx context.Context, t Task) (any, error) {
	draft, err := t.Text(ctx, "draft")
	if !strings.Contains(draft, t.Entity("customer_id")) {
		wanted := Fields{OpenQuestions: []string{"Which account is the letter about?"}}
		return Step{Status: "ok", Summary: "Name the account.", ToAgent: "drafter", Fields: wanted}, err
	}
	return Step{Status: "ok", Summary: "The letter is ready.", Fields: Fields{OpenQuestions: []string{}}}, err
}
