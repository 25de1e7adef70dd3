package workflow

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"sync"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/relay/task"
	"example.com/baton/internal/value"
	"example.com/baton/openapi"
)

const maxBody = 4 << 20

var (
	errUnauthorized = errors.New("send a role's token as Authorization: Bearer TOKEN")
	errForbidden    = errors.New("forbidden")
	errMethod       = errors.New("the method is not allowed")
	errTooLarge     = errors.New("the body is over 4 MiB")
)

var description = sync.OnceValues(func() (*openapi.Description, error) {
	return openapi.LoadFS(openapi.Tasks, "tasks.yaml")
})

// A call is one request to the task API that has a valid token and fits the description.
type call struct {
	openapi.Request
	ctx   context.Context
	tasks *Tasks
	op    string
	// state is the task that the path names, or nil if it names none.
	state *state
	// role is nil for the operator.
	role *project.Role
}

func (c call) param(name string) string { return value.Text(c.Path[name]) }

// decode reads a request's body or query as a Go type, and answers with what use makes of that.
func decode[T, A any](v any, use func(T) (A, error)) (any, error) {
	var decoded T
	if err := value.Unmarshal(value.JSON(v), &decoded); err != nil {
		return nil, invalidRequest(err)
	}
	return use(decoded)
}

func invalidRequest(cause error) error { return fmt.Errorf("%w request: %w", task.ErrInvalid, cause) }

// Serve answers a request to the task API that openapi/tasks.yaml describes. The caller has checked the
// request's token. who is the role that it belongs to, or [project.Operator], or "" for a token that is not valid.
func (t *Tasks) Serve(w http.ResponseWriter, req *http.Request, who string) {
	answer, err := t.answer(w, req, who)
	status := httpStatus(err)
	if status == http.StatusInternalServerError {
		if req.Context().Err() == nil {
			slog.Error("the task API could not answer", "path", req.URL.Path, "error", err)
		}
		err = errors.New("the relay could not answer; its log says why")
	}
	if err != nil {
		answer = map[string]any{"error": err.Error()}
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(value.JSON(answer)) // The client may have gone.
}

func (t *Tasks) answer(w http.ResponseWriter, req *http.Request, who string) (any, error) {
	if who == "" {
		w.Header().Set("WWW-Authenticate", "Bearer")
		return nil, errUnauthorized
	}
	c, err := readCall(w, req)
	if err != nil {
		return nil, err
	}
	c.tasks = t
	if c.Path["task_id"] != nil {
		c.state, err = t.load(c.ctx, c.param("task_id"))
		if err != nil {
			return nil, err
		}
		c.role = c.state.workflow.Roles[who]
	}
	if who == project.Operator {
		return c.answerOperator()
	}
	if c.role == nil {
		return nil, fmt.Errorf("%w: %s has no role in this task", errForbidden, who)
	}
	answer, err := c.answerRole()
	if refused, isRefused := errors.AsType[refusedError](err); isRefused {
		err = errors.Join(err, c.noteRefusals(refused))
	}
	return answer, err
}

// readCall finds a request's operation, and checks the request against the description.
func readCall(w http.ResponseWriter, req *http.Request) (call, error) {
	d, err := description()
	if err != nil {
		return call{}, err
	}
	match := d.Route(req.Method, req.URL.EscapedPath())
	if match.Allow != nil {
		w.Header().Set("Allow", strings.Join(match.Allow, ", "))
		return call{}, errMethod
	}
	if match.Operation == nil {
		return call{}, fmt.Errorf("%s: %w", req.URL.Path, task.ErrNotFound)
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, req.Body, maxBody))
	if _, isTooLarge := errors.AsType[*http.MaxBytesError](err); isTooLarge {
		return call{}, errTooLarge
	}
	if err != nil {
		return call{}, invalidRequest(err)
	}
	request := match.Operation.Decode(req, match.Params, body)
	if len(request.Problems) > 0 {
		return call{}, fmt.Errorf("%w request: %s", task.ErrInvalid, strings.Join(request.Problems, "; "))
	}
	return call{Request: request, ctx: req.Context(), op: match.Operation.ID}, nil
}

// noteRefusals keeps refusals with the role's hop, if one is under way, so that the hop is judged by them.
func (c call) noteRefusals(refused refusedError) error {
	_, err := c.tasks.update(c.ctx, c.state.Task.ID, func(s *state) error {
		st := s.Queue.running(c.role)
		if st == nil {
			return nil
		}
		for _, refusal := range refused {
			if !slices.Contains(st.Refused, refusal) {
				st.Refused = append(st.Refused, refusal)
			}
		}
		return nil
	})
	return err
}

func httpStatus(err error) int {
	for kind, status := range map[error]int{
		nil:              http.StatusOK,
		task.ErrInvalid:  http.StatusBadRequest,
		errUnauthorized:  http.StatusUnauthorized,
		errForbidden:     http.StatusForbidden,
		task.ErrNotFound: http.StatusNotFound,
		errMethod:        http.StatusMethodNotAllowed,
		task.ErrConflict: http.StatusConflict,
		errTooLarge:      http.StatusRequestEntityTooLarge,
	} {
		if errors.Is(err, kind) {
			return status
		}
	}
	return http.StatusInternalServerError
}
