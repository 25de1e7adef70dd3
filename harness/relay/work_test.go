package relay_test

import (
	"context"
	"fmt"
	"sync"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness/relay"
)

func TestWorkReportsEachTaskOnce(t *testing.T) {
	const tasks = 60
	b := pipeline(t, 2)
	ctx, stop := context.WithCancel(b.ctx)
	reports := make(chan string, 10*tasks)
	var working sync.WaitGroup
	working.Go(func() {
		b.Work(ctx, 3, func(task relay.Task, err error) { reports <- fmt.Sprint(task.ID, task.Status, err) })
	})
	var wanted, got []string
	for range tasks {
		started := b.must(b.Start(b.ctx, relay.Request{Workflow: "w", Fields: firstFields}))
		wanted = append(wanted, fmt.Sprint(started.ID, relay.Done, nil))
	}
	for range tasks {
		got = append(got, <-reports)
	}
	stop()
	working.Wait()
	b.Expect(got).To(ConsistOf(wanted))
	b.Expect(reports).To(BeEmpty())
}
