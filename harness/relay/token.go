package relay

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/workflow"
	"example.com/baton/internal/value"
)

// Token returns the bearer token for the task API of a role, or of "operator". Every relay on one
// store gives and accepts the same tokens.
func (r *Relay) Token(role string) (string, error) {
	known := tokenHolders(r.tasks.Project)
	if !slices.Contains(known, role) {
		return "", value.Name{Text: role}.Unknown("role", known)
	}
	return r.tokens.sign(role), nil
}

// tokenHolders lists the operator and every role.
func tokenHolders(p *project.Project) []string {
	names := []string{project.Operator}
	for _, w := range p.Workflows {
		names = append(names, project.Names(w.Roles)...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// tokens makes and checks the tokens of one store. A token is its holder's name, signed with the store's key.
type tokens struct{ key []byte }

// loadTokens reads the store's signing key, which the first relay to open the store makes.
func loadTokens(ctx context.Context, s workflow.Store) (tokens, error) {
	const space, name = "settings", "token-key"
	for {
		key, err := s.Get(ctx, space, name)
		if !errors.Is(err, ErrNotFound) {
			return tokens{key.Body}, err
		}
		err = s.Put(ctx, workflow.Record{Space: space, Key: name, Body: []byte(rand.Text())})
		if err != nil && !errors.Is(err, workflow.ErrStale) {
			return tokens{}, err
		}
	}
}

func (t tokens) sign(role string) string {
	mac := hmac.New(sha256.New, t.key)
	mac.Write([]byte(role))
	return fmt.Sprintf("%x.%.16x", role, mac.Sum(nil))
}

// holder returns whose token an Authorization header holds, or "" if it holds no valid one.
func (t tokens) holder(header string) (role string) {
	scheme, token, _ := strings.Cut(header, " ")
	_, err := fmt.Sscanf(token, "%x.", &role)
	if err != nil || !strings.EqualFold(scheme, "Bearer") || !hmac.Equal([]byte(token), []byte(t.sign(role))) {
		return ""
	}
	return role
}
