package relay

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

	"example.com/baton/harness/internal/project"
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

var description = sync.OnceValues(func() (*openapi.Description, error) { return openapi.LoadFS(openapi.Tasks, "tasks.yaml") })

// call is one request that has a valid token and fits the description.
type call struct {
	openapi.Request
	task *state
	role *project.Role // nil for the operator
}

func (c call) param(name string) string { return value.Text(c.Path[name]) }

func (c call) decode(into any) error {
	if err := value.Unmarshal(value.JSON(c.Body), into); err != nil {
		return fmt.Errorf("%w request: %w", ErrInvalid, err)
	}
	return nil
}

// ServeHTTP serves the task API that openapi/tasks.yaml describes. It runs no task; [Relay.Work] does.
func (r *Relay) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	answer, err := r.answer(w, req)
	status := statusOf(err)
	if status == http.StatusInternalServerError {
		slog.Error("the task API could not answer", "path", req.URL.Path, "error", err)
		err = errors.New("the relay could not answer; its log says why")
	}
	if err != nil {
		answer = map[string]any{"error": err.Error()}
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(value.JSON(answer)) // the client may have gone
}

func (r *Relay) answer(w http.ResponseWriter, req *http.Request) (any, error) {
	who, ok := r.bearer(req.Header.Get("Authorization"))
	if !ok {
		w.Header().Set("WWW-Authenticate", "Bearer")
		return nil, errUnauthorized
	}
	op, request, err := read(w, req)
	if err != nil {
		return nil, err
	}
	ctx, c := req.Context(), call{Request: request}
	if id := c.param("task_id"); op != "startTask" {
		if c.task, err = r.load(ctx, id); err != nil {
			return nil, err
		}
		c.role = c.task.workflow.Roles[who]
	}
	if who == project.Operator {
		return r.operate(ctx, op, c)
	}
	if c.role == nil {
		return nil, fmt.Errorf("%w: %s has no role in this task", errForbidden, who)
	}
	answer, err := r.serveRole(ctx, op, c)
	if refused, ok := errors.AsType[refusal](err); ok {
		err = errors.Join(err, r.note(ctx, c, refused))
	}
	return answer, err
}

// read finds a request's operation, and checks the request against the description.
func read(w http.ResponseWriter, req *http.Request) (op string, request openapi.Request, err error) {
	d, err := description()
	if err != nil {
		return "", request, err
	}
	match := d.Route(req.Method, req.URL.EscapedPath())
	if match.Allow != nil {
		w.Header().Set("Allow", strings.Join(match.Allow, ", "))
		return "", request, errMethod
	}
	if match.Operation == nil {
		return "", request, fmt.Errorf("%s: %w", req.URL.Path, ErrNotFound)
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, req.Body, maxBody))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return "", request, errTooLarge
	}
	if err != nil {
		return "", request, fmt.Errorf("%w request: %w", ErrInvalid, err)
	}
	if request = match.Operation.Decode(req, match.Params, body); len(request.Problems) > 0 {
		err = fmt.Errorf("%w request: %s", ErrInvalid, strings.Join(request.Problems, "; "))
	}
	return match.Operation.ID, request, err
}

// note keeps a refusal with the role's hop, if one is under way, so that the hop is judged by it.
func (r *Relay) note(ctx context.Context, c call, refused refusal) error {
	_, err := r.update(ctx, c.task.Task.ID, func(s *state) error {
		for _, one := range refused {
			if st := s.underWay(c.role); st != nil && !slices.Contains(st.Refused, one) {
				st.Refused = append(st.Refused, one)
			}
		}
		return nil
	})
	return err
}

func (s *state) underWay(role *project.Role) *step {
	if i := slices.IndexFunc(s.Queue, func(st *step) bool { return st.Running && st.Role == role.Name }); i >= 0 {
		return s.Queue[i]
	}
	return nil
}

func statusOf(err error) int {
	for kind, status := range map[error]int{
		nil:             http.StatusOK,
		ErrInvalid:      http.StatusBadRequest,
		errUnauthorized: http.StatusUnauthorized,
		errForbidden:    http.StatusForbidden,
		ErrNotFound:     http.StatusNotFound,
		errMethod:       http.StatusMethodNotAllowed,
		ErrConflict:     http.StatusConflict,
		errTooLarge:     http.StatusRequestEntityTooLarge,
	} {
		if errors.Is(err, kind) {
			return status
		}
	}
	return http.StatusInternalServerError
}
