// Bare is the limit that the benchmarks compare Baton with: an agent, or an API, that does no work.
// With PORT set it serves HTTP, and otherwise it answers on standard output.
package main

import (
	"io"
	"log"
	"net/http"
	"os"
)

func answer(in io.Reader, out io.Writer) {
	_, _ = io.Copy(io.Discard, in) // A caller that has gone needs no answer.
	_, _ = io.WriteString(out, `{"status":"ok"}`)
}

func main() {
	port := os.Getenv("PORT")
	if port == "" {
		answer(os.Stdin, os.Stdout)
		return
	}
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { answer(r.Body, w) })
	log.Fatal(http.ListenAndServe("127.0.0.1:"+port, handler))
}
