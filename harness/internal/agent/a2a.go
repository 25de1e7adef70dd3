package agent

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2aclient"

	"example.com/baton/harness/internal/project"
	"example.com/baton/internal/value"
)

func overA2A(spec *project.Agent, s Setup) way {
	if spec.A2A == "" {
		return nil
	}
	return newEndpoint(spec, s, new(a2aAgent).deliver)
}

// a2aAgent is the protocol of an A2A agent. Each delivery is a new message in a new context.
type a2aAgent struct {
	url    string // for which client was made; a restarted server has another
	client *a2aclient.Client
	data   bool // it takes JSON as a data part
	proto  bool // it speaks 0.3 over HTTP+JSON, whose protobuf JSON names the parts otherwise
	wire   wire
}

func (a *a2aAgent) deliver(ctx context.Context, r request) (outcome, error) {
	a.wire = wire{request: r}
	if a.url != r.url {
		if err := a.discover(ctx); err != nil {
			return a.wire.failure(err)
		}
		a.url = r.url
	}
	message := a2a.NewMessage(a2a.MessageRoleUser, partFor(r.body, a.data))
	result, err := a.client.SendMessage(ctx, &a2a.SendMessageRequest{Message: message})
	if err != nil {
		return a.wire.failure(err)
	}
	first := a.wire.last.first
	task, _ := result.(*a2a.Task)
	for task != nil && (task.Status.State == a2a.TaskStateSubmitted || task.Status.State == a2a.TaskStateWorking) {
		select {
		case <-ctx.Done():
			return outcome{}, ctx.Err()
		case <-time.After(pause(r.began)):
		}
		if task, err = a.client.GetTask(ctx, &a2a.GetTaskRequest{ID: task.ID}); err != nil {
			return outcome{}, fmt.Errorf("%w, %w", err, errUnfinished)
		}
		result = task
	}
	if a.proto { // Protobuf has rounded the numbers already, so the SDK's reading loses nothing.
		a.wire.last.body = value.JSON(result)
	}
	body, err := value.ParseJSON(a.wire.last.body)
	if err != nil {
		return crash("answered with JSON that cannot be read: %v", err), nil
	}
	out := readResult(body, task, r.spec.Reply)
	out.FirstOutput = first
	return out, nil
}

// wire carries the SDK's requests. It keeps the last response, since the SDK rounds large numbers.
type wire struct {
	request
	last   response
	broken error // of the connection
}

func (w *wire) RoundTrip(r *http.Request) (*http.Response, error) {
	if w.last, w.broken = w.do(r.Clone(r.Context())); w.broken != nil {
		return nil, w.broken
	}
	return &http.Response{
		StatusCode: w.last.status, Status: fmt.Sprint(w.last.status, " ", http.StatusText(w.last.status)),
		Header: w.last.header, Body: io.NopCloser(bytes.NewReader(w.last.body)), Request: r,
	}, nil
}

// failure says what an error of the SDK means for the delivery.
func (w *wire) failure(err error) (outcome, error) {
	switch {
	case w.broken != nil:
		return outcome{}, w.broken
	case errors.Is(err, a2a.ErrInvalidParams):
		return outcome{value: withStatus(field(read(w.last.body).value, "error"), "rejected")}, nil
	}
	return crash("gave no A2A result: %s", value.Short(err.Error())), nil
}
