package agent

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
)

func TestTheWaitForAModelIsNoPartOfTheTimeLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, c, began := NewWithT(t), new(Case), time.Now()
		limited, cancel := withTimeLimit(InCase(t.Context(), c), 10*time.Second)
		defer cancel()
		time.Sleep(4 * time.Second)
		endFirst := c.Clock.Stop()
		time.Sleep(20 * time.Second)
		endSecond := c.Clock.Stop()
		endFirst()
		time.Sleep(20 * time.Second)
		endSecond()
		<-limited.Done()
		g.Expect(context.Cause(limited)).To(MatchError(errTimeout))
		g.Expect(time.Since(began)).To(Equal(50 * time.Second))
	})
}
