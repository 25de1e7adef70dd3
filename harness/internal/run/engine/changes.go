package engine

import (
	"context"
	"slices"

	"example.com/baton/harness/result"
	"example.com/baton/internal/parallel"
)

// changes holds back the goldens and recordings that a run writes, so that a run which does not finish changes none.
// It also holds back the results that name those files, so that no file is reported before it is on disk.
type changes struct {
	suite *Suite
	done  func(*result.Result) // may be nil
	held  []*result.Result
	// commits is false if the run writes nothing, or if its caller has begun a transaction, and so will end it.
	commits bool
}

func beginChanges(s *Suite, done func(*result.Result)) *changes {
	c := &changes{suite: s, done: done}
	c.commits = (s.options.Update || s.options.Record) && !s.Goldens.InTransaction()
	if c.commits {
		s.Goldens.Begin()
	}
	return c
}

// pass hands a result on, unless it names a file.
func (c *changes) pass(r *result.Result) {
	if len(r.Updated) == 0 || !c.commits {
		c.handOn(r)
		return
	}
	c.held = append(c.held, r)
	if c.suite.OnHeldBack != nil {
		c.suite.OnHeldBack()
	}
}

func (c *changes) handOn(r *result.Result) {
	if c.done == nil {
		return
	}
	if err := parallel.Catch(func() error { c.done(r); return nil }); err != nil {
		r.Status, r.Error = result.Errored, err.Error()
	}
}

// end makes the changes, and hands on the results that were held back. A case whose file could not be written becomes
// an error. If ctx has ended, it discards the changes, and reports whether there were any.
func (c *changes) end(ctx context.Context) (discarded bool) {
	if !c.commits {
		return false
	}
	var changed []string
	var err error
	if ctx.Err() == nil {
		changed, err = c.suite.Goldens.Commit()
	} else {
		c.suite.Goldens.Rollback()
		discarded = len(c.held) > 0
	}
	slices.Sort(changed)
	for _, r := range c.held {
		planned := len(r.Updated)
		r.Updated = slices.DeleteFunc(r.Updated, func(u result.Update) bool {
			_, found := slices.BinarySearch(changed, u.File)
			return !found
		})
		if err != nil && len(r.Updated) < planned {
			r.Status, r.Error = result.Errored, err.Error()
		}
		c.handOn(r)
	}
	return discarded
}
