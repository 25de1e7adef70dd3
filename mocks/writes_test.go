package mocks_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/mocks"
)

func TestWhichPostsAreWrites(t *testing.T) {
	for _, row := range []struct {
		path, operationID string
		write             bool
	}{
		{"/customers/search", "op", false},
		{"/customers/query", "op", false},
		{"/customers/list", "op", false},
		{"/customers/get", "op", false},
		{"/customers/findByEmail", "op", false},
		{"/getBalance", "op", false},
		{"/customers", "op", true},
		{"/customers/filter", "op", true},
		{"/customers/read", "op", true},
		{"/customers/find-or-create", "op", true},
		{"/customers/list", "createCustomerList", true},
		{"/lookup-tables", "op", true},
		{"/query", "op", true},
	} {
		t.Run(row.operationID+" at "+row.path, func(t *testing.T) {
			g, spec := NewWithT(t), filepath.Join(t.TempDir(), "api.yaml")
			description := fmt.Sprintf(`{openapi: 3.0.3, info: {title: T, version: "1"}, paths: {
				"/customers/{id}": {get: {responses: {200: {description: One}}}},
				%q: {post: {operationId: %s, responses: {200: {description: Done}}}}}}`, row.path, row.operationID)
			g.Expect(os.WriteFile(spec, []byte(description), 0o600)).To(Succeed())
			api, err := mocks.Load(spec, mocks.Config{})
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(api.IsWrite(row.operationID)).To(Equal(row.write))
		})
	}
}
