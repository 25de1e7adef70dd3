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

	"example.com/baton/internal/value"
)

// a2aAgent is the protocol of an A2A agent. Each delivery is a new message, and only the turns of
// one conversation share a context.
type a2aAgent struct {
	url        string // for which client was made; a restarted server has another
	client     *a2aclient.Client
	takesData  bool // it takes JSON as a data part
	isProtobuf bool // it speaks 0.3 over HTTP+JSON, whose protobuf JSON names the parts otherwise
	recorder   recorder
}

func (a *a2aAgent) deliver(ctx context.Context, r request) (outcome, error) {
	a.recorder = recorder{request: r}
	if a.url != r.url {
		if err := a.discover(ctx); err != nil {
			return a.recorder.failure(err)
		}
		a.url = r.url
	}
	message := a2a.NewMessage(a2a.MessageRoleUser, partFor(r.body, a.takesData))
	r.session.address(message)
	result, err := a.client.SendMessage(ctx, &a2a.SendMessageRequest{Message: message})
	if err != nil {
		return a.recorder.failure(err)
	}
	first := a.recorder.last.first
	task, _ := result.(*a2a.Task)
	for task != nil && (task.Status.State == a2a.TaskStateSubmitted || task.Status.State == a2a.TaskStateWorking) {
		select {
		case <-ctx.Done():
			return outcome{}, ctx.Err()
		case <-time.After(pollInterval(r.began)):
		}
		if task, err = a.client.GetTask(ctx, &a2a.GetTaskRequest{ID: task.ID}); err != nil {
			return outcome{}, fmt.Errorf("%w, %w", err, errUnfinished)
		}
		result = task
	}
	r.session.follow(result)
	if a.isProtobuf { // Protobuf has rounded the numbers already, so the SDK's reading loses nothing.
		a.recorder.last.body = value.JSON(result)
	}
	body, err := value.ParseJSON(a.recorder.last.body)
	if err != nil {
		return crash("answered with JSON that cannot be read: %v", err), nil
	}
	out := readResult(body, task, r.reply)
	out.FirstOutput = first
	return out, nil
}

// recorder carries the SDK's requests. It keeps the last response, since the SDK rounds large numbers.
type recorder struct {
	request
	last   response
	broken error // of the connection
}

func (c *recorder) RoundTrip(r *http.Request) (*http.Response, error) {
	c.last, c.broken = c.do(r.Clone(r.Context()))
	if c.broken != nil {
		return nil, c.broken
	}
	return &http.Response{
		StatusCode: c.last.status, Status: fmt.Sprint(c.last.status, " ", http.StatusText(c.last.status)),
		Header: c.last.header, Body: io.NopCloser(bytes.NewReader(c.last.body)), Request: r,
	}, nil
}

// failure says what an error of the SDK means for the delivery.
func (c *recorder) failure(err error) (outcome, error) {
	switch {
	case c.broken != nil:
		return outcome{}, c.broken
	case errors.Is(err, a2a.ErrInvalidParams):
		return outcome{value: withStatus(value.AsObject(read(c.last.body).value)["error"], "rejected")}, nil
	}
	return crash("gave no A2A result: %s", value.Short(err.Error())), nil
}
