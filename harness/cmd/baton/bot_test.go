package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"
)

// bot is an agent that follows the steps in a file, one a line. $name is a field of its input or of
// the last response. `bot FILE` reads standard input, `bot FILE INPUT` its argument, and with PORT set
// it serves HTTP, and A2A 0.3.
func bot() {
	if port := os.Getenv("PORT"); port != "" {
		http.HandleFunc("POST /run", func(w http.ResponseWriter, r *http.Request) { follow(r.Body, w) })
		http.HandleFunc("POST /{$}", speakA2A)
		http.HandleFunc("GET /.well-known/agent-card.json", func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `{"name": "bot", "protocolVersion": "0.3.0",
				"url": "http://127.0.0.1:%s/", "defaultInputModes": ["text/plain"]}`, port)
		})
		// A script ends it with an interrupt, which it would ignore if the tests are a shell's background job.
		interrupted := make(chan os.Signal, 1)
		signal.Notify(interrupted, os.Interrupt)
		go func() { panic(http.ListenAndServe("127.0.0.1:"+port, nil)) }()
		<-interrupted
		os.Exit(130)
	}
	input := io.Reader(os.Stdin)
	if len(os.Args) > 2 {
		input = strings.NewReader(os.Args[2])
	}
	follow(input, os.Stdout)
}

func speakA2A(w http.ResponseWriter, r *http.Request) {
	var call struct {
		ID     any
		Params struct {
			Message struct{ Parts []struct{ Text string } }
		}
	}
	_ = json.NewDecoder(r.Body).Decode(&call)
	var reply strings.Builder
	follow(strings.NewReader(call.Params.Message.Parts[0].Text), &reply)
	state := "completed"
	if strings.Contains(reply.String(), "needs_input") {
		state = "input-required"
	}
	id, _ := json.Marshal(call.ID)
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(w, `{"jsonrpc": "2.0", "id": %s, "result": {"kind": "task", "id": "t", "contextId": "c",
		"status": {"state": %q, "message": {"kind": "message", "role": "agent", "messageId": "m",
		"parts": [{"kind": "text", "text": %q}]}}}}`, id, state, reply.String())
}

func follow(input io.Reader, out io.Writer) {
	known := map[string]any{"uuid": uuid.NewString(), "pid": os.Getpid()}
	learn := func(r io.Reader) {
		var more map[string]any
		decoder := json.NewDecoder(r)
		decoder.UseNumber()
		_ = decoder.Decode(&more)
		entities, _ := more["entities"].(map[string]any)
		maps.Copy(known, more)
		maps.Copy(known, entities)
	}
	field := func(name string) string { return fmt.Sprint(cmp.Or(known[name], any(os.Getenv(name)))) }
	send := func(method, url, token, body string) {
		r, _ := http.NewRequest(method, url, strings.NewReader(body))
		r.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}}
		if response, err := http.DefaultClient.Do(r); err == nil {
			learn(response.Body)
			response.Body.Close()
		}
	}
	learn(input)
	steps, _ := os.ReadFile(os.Args[1])
	for line := range strings.Lines(string(steps)) {
		step, rest, _ := strings.Cut(strings.TrimSpace(os.Expand(line, field)), " ")
		first, body, _ := strings.Cut(rest, " ")
		switch step {
		case "ask":
			if field(first) == "" {
				fmt.Fprintf(out, `{"status": "needs_input", "questions": ["What is the %s?"]}`, first)
				return
			}
		case "assume":
			known[first] = cmp.Or(field(first), body)
		case "GET", "POST":
			send(step, os.Getenv("BILLING_URL")+first, os.Getenv("BILLING_TOKEN"), body)
		case "post":
			send("POST", first, os.Getenv("OPENAI_API_KEY"), body)
		case "later":
			time.AfterFunc(30*time.Millisecond, func() {
				send("POST", os.Getenv("BILLING_URL")+first, os.Getenv("BILLING_TOKEN"), body)
			})
		case "dawdle":
			time.Sleep(300 * time.Millisecond)
		case "say":
			fmt.Fprintln(out, rest)
		case "bytes":
			text, _ := strconv.Unquote(`"` + rest + `"`)
			fmt.Fprint(out, text)
		case "flood":
			for {
				fmt.Fprint(out, strings.Repeat("on and ", 1000))
			}
		case "spawn":
			child := exec.Command("bot", first, "{}")
			child.Stdout = out
			_ = child.Start()
			_ = os.WriteFile("child.pid", fmt.Append(nil, child.Process.Pid), 0o666)
		case "touch":
			_ = os.WriteFile(first, nil, 0o666)
		case "hang":
			time.Sleep(time.Hour)
		case "hang-if":
			if first == body {
				_ = os.WriteFile("hanging", nil, 0o666)
				time.Sleep(time.Hour)
			}
		case "exit":
			fmt.Fprintln(os.Stderr, rest)
			os.Exit(1)
		}
	}
}
