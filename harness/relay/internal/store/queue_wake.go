package store

import (
	"context"
	"database/sql"

	"github.com/riverqueue/river/riverdriver"
)

// A wakingDriver has its listener look for notifications as soon as this process has queued a job. River's SQLite
// listener alone looks every 50 ms, which is longer than a short task takes.
type wakingDriver struct {
	riverdriver.Driver[*sql.Tx]
	queued <-chan struct{}
}

func (d wakingDriver) GetListener(params *riverdriver.GetListenenerParams) riverdriver.Listener {
	return wakingListener{d.Driver.GetListener(params), d.queued}
}

type wakingListener struct {
	riverdriver.Listener
	queued <-chan struct{}
}

// WaitForNotification cuts the wait short and begins another, since each begins with a look. That look sees the new
// job, because it must wait for the one connection, which the job's transaction holds.
func (l wakingListener) WaitForNotification(ctx context.Context) (*riverdriver.Notification, error) {
	for {
		waiting, wake := context.WithCancel(ctx)
		go func() {
			select {
			case <-l.queued:
				wake()
			case <-waiting.Done():
			}
		}()
		notification, err := l.Listener.WaitForNotification(waiting)
		wasWoken := waiting.Err() != nil && ctx.Err() == nil
		wake()
		if err == nil || !wasWoken {
			return notification, err
		}
	}
}
