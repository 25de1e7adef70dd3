package specialists

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
)

// attempts is how often a request is sent before a passing fault counts as lasting.
const attempts = 3

// API is a client of one JSON API.
type API struct {
	base, token string
	client      *http.Client
}

// API returns a client of the API with this name in baton.yaml.
func (in Input) API(name string) API {
	name = strings.ToUpper(name)
	return API{base: in.Getenv(name + "_URL"), token: in.Getenv(name + "_TOKEN"), client: in.Client}
}

// Get reads one record of a collection.
func Get[T any](ctx context.Context, api API, collection, id string) (record T, err error) {
	err = api.Do(ctx, http.MethodGet, collection+"/"+url.PathEscape(id), "", nil, &record)
	return record, err
}

// List reads the records of a collection whose field has the given value.
func List[T any](ctx context.Context, api API, collection, field, value string) ([]T, error) {
	var page struct {
		Data []T `json:"data"`
	}
	err := api.Do(ctx, http.MethodGet, collection+"?"+url.Values{field: {value}}.Encode(), "", nil, &page)
	return page.Data, err
}

// Create adds a record to a collection, and returns it as it was stored. The idempotency key must
// name the deed, not the attempt: then neither a retry nor a second delivery does it again.
func Create[T any](ctx context.Context, api API, collection, key string, record T) (stored T, err error) {
	err = api.Do(ctx, http.MethodPost, collection, key, record, &stored)
	return stored, err
}

// Do sends a request and decodes the answer. It tries again after a lost connection, a 429 or a 5xx.
func (a API) Do(ctx context.Context, method, path, key string, body, answer any) (err error) {
	var payload []byte
	if body != nil {
		if payload, err = json.Marshal(body); err != nil {
			return err
		}
	}
	for range attempts {
		var status int
		status, err = a.send(ctx, method, path, key, payload, answer)
		if passing := status == 0 || status == http.StatusTooManyRequests || status >= 500; !passing {
			break
		}
	}
	return err
}

func (a API) send(ctx context.Context, method, path, key string, payload []byte, answer any) (status int, err error) {
	req, err := http.NewRequestWithContext(ctx, method, a.base+path, bytes.NewReader(payload))
	if err != nil {
		return 0, err
	}
	req.Header.Set("Authorization", "Bearer "+a.token)
	if payload != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	if key != "" {
		req.Header.Set("Idempotency-Key", key)
	}
	res, err := a.client.Do(req)
	if err != nil {
		return 0, err
	}
	defer func() { _ = res.Body.Close() }()
	data, err := io.ReadAll(res.Body)
	switch {
	case err != nil:
		return 0, err
	case res.StatusCode >= 300:
		return res.StatusCode, fmt.Errorf("%s %s answered %s", method, path, res.Status)
	}
	return res.StatusCode, json.Unmarshal(data, answer)
}
