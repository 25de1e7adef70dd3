package agent

import "context"

// Second returns another way to the agent behind c, so that two deliveries can be under way at once. A
// command gets a second process. A server gets a second client, since its own locks are part of what is
// tested. The caller closes the result, which leaves c as it is.
func Second(ctx context.Context, c Conn) (Conn, error) {
	first := c.(*conn)
	switch a := first.adapter.(type) {
	case *process:
		return Open(first.spec, a.setup), nil
	case *endpoint:
		if err := a.prepare(ctx); err != nil {
			return nil, err
		}
		spec := *first.spec
		if a.server != nil {
			spec.Serve = nil
			for _, path := range []*string{&spec.HTTP, &spec.A2A} {
				if *path != "" {
					*path = a.server.url + *path
				}
			}
		}
		return Open(&spec, a.setup), nil
	}
	return &conn{spec: first.spec, adapter: first.adapter}, nil // A function keeps no state here.
}
