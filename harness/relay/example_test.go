package relay_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"example.com/baton/harness/relay"
)

// A task passes from a drafter to a sender, who must wait for a person's approval. The file
// testdata/letter.yaml holds this workflow:
//
//	letter:
//	  start: drafter
//	  roles:
//	    drafter: {next: sender}
//	    sender: {next: end, approval: send}
func Example() {
	dir, err := os.MkdirTemp("", "tasks")
	check(err)
	defer os.RemoveAll(dir)

	drafter := func(context.Context, []byte, func(string) string) (any, error) {
		return map[string]any{"summary": "Drafted.", "artifacts": map[string]any{"draft": "Dear Dana"}}, nil
	}
	sender := func(context.Context, []byte, func(string) string) (any, error) {
		return map[string]any{"summary": "Sent."}, nil
	}
	ctx := context.Background()
	r, err := relay.Open(ctx, relay.Config{
		File:   "testdata/letter.yaml",
		Store:  filepath.Join(dir, "tasks.db"),
		Agents: map[string]relay.Func{"drafter": drafter, "sender": sender},
	})
	check(err)
	defer r.Close()

	task, err := r.Start(ctx, relay.Request{Workflow: "letter", Fields: relay.Fields{"goal": "Thank Dana."}})
	check(err)
	task, err = r.Run(ctx, task.ID)
	check(err)
	fmt.Println(task.Status, "-", task.Reason)

	_, err = r.Update(ctx, task.ID, task.Version, relay.Fields{"approvals": map[string]any{"send": true}})
	check(err)
	task, err = r.Run(ctx, task.ID)
	check(err)
	fmt.Println(task.Status, "-", task.Fields["artifacts"])
	// Output:
	// waiting - sender needs approvals.send to be true
	// done - map[draft:draft@1]
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
