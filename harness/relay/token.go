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

	"example.com/baton/harness/internal/project"
	"example.com/baton/harness/relay/internal/store"
	"example.com/baton/internal/value"
)

// Token returns the bearer token for the task API of a role, or of "operator". Every relay on one
// store gives and accepts the same tokens.
func (r *Relay) Token(role string) (string, error) {
	if known := r.bearers(); !slices.Contains(known, role) {
		return "", value.Name{Text: role}.Unknown("role", known)
	}
	return r.sign(role), nil
}

// bearers lists who has a token.
func (r *Relay) bearers() []string {
	names := []string{project.Operator}
	for _, w := range r.host.Project.Workflows {
		names = union(names, project.Names(w.Roles))
	}
	return names
}

func (r *Relay) sign(role string) string {
	mac := hmac.New(sha256.New, r.key)
	mac.Write([]byte(role))
	return fmt.Sprintf("%x.%.16x", role, mac.Sum(nil))
}

// bearer returns whose token an Authorization header holds.
func (r *Relay) bearer(header string) (role string, ok bool) {
	scheme, token, _ := strings.Cut(header, " ")
	if _, err := fmt.Sscanf(token, "%x.", &role); err != nil || !strings.EqualFold(scheme, "Bearer") {
		return "", false
	}
	return role, hmac.Equal([]byte(token), []byte(r.sign(role)))
}

// loadKey returns the store's signing key, which the first relay to open it makes.
func loadKey(ctx context.Context, s *store.Store) ([]byte, error) {
	for {
		key, err := s.Get(ctx, "settings", "token-key")
		if !errors.Is(err, store.ErrNotFound) {
			return key.Body, err
		}
		err = s.Put(ctx, store.Record{Space: "settings", Key: "token-key", Body: []byte(rand.Text())})
		if err != nil && !errors.Is(err, store.ErrStale) {
			return nil, err
		}
	}
}
