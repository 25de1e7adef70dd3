package harness_test

import (
	"context"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness"
)

func TestAGoAgentReachesItsMockAtTheAPIsOwnHost(t *testing.T) {
	withFixedURL := func(ctx context.Context, in harness.Input) (any, error) {
		getenv := in.Getenv
		in.Getenv = func(name string) string {
			if name == "LIBRARY_URL" {
				return "https://library.test/api/v2"
			}
			return getenv(name)
		}
		return lending("")(ctx, in)
	}
	NewWithT(t).Expect(runLibrary(t, "", harness.Agent("lending", withFixedURL))).To(HaveEach(harness.Pass()))
}
