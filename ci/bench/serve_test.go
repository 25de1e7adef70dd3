package bench

import (
	"bufio"
	"fmt"
	"os/exec"
	"strings"
	"testing"
)

// BenchmarkServe starts tasks through the API of `baton serve`, and waits until its log says that they are done.
func BenchmarkServe(b *testing.B) {
	for _, row := range []struct{ tasks, hops int }{{1, 5}, {1, 50}, {100, 5}, {1000, 5}} {
		b.Run(fmt.Sprintf("%d-tasks-of-%d-hops", row.tasks, row.hops), func(b *testing.B) {
			agent, _ := serve(b, bare)
			var roles strings.Builder
			for i := range row.hops - 1 {
				fmt.Fprintf(&roles, "s%d: {next: s%d}, ", 1000+i, 1001+i)
			}
			config := project(b, map[string]string{"baton.yaml": fmt.Sprintf(
				"{version: 1, agents: {%s}, workflows: {w: {start: s1000, max_hops: %d, roles: {%ss%d: {next: end}}}}}",
				lines(row.hops, `s#: {http: "`+agent+`"}, `), row.hops, &roles, 999+row.hops)}) + "/baton.yaml"
			token := strings.TrimSpace(string(must(exec.Command(baton, "token", "operator", "--config",
				config).Output())))
			url, log := serveTasks(b, config)
			for b.Loop() {
				go func() {
					for range row.tasks {
						send(client, url+"/tasks", token, `{"workflow": "w", "fields": {"goal": "Write the report."}}`)
					}
				}()
				for range row.tasks {
					if line := must(log.ReadString('\n')); !strings.Contains(line, "msg=done") {
						b.Fatal(line)
					}
				}
			}
			b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N*row.tasks*row.hops), "ms/hop")
		})
	}
}

func serveTasks(b *testing.B, config string) (url string, log *bufio.Reader) {
	cmd := exec.Command(baton, "serve", "--config", config, "--listen", "127.0.0.1:0")
	out := must(cmd.StdoutPipe())
	cmd.Stderr = cmd.Stdout
	if err := cmd.Start(); err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	log = bufio.NewReader(out)
	return strings.TrimSpace(must(log.ReadString('\n'))), log
}
