package transcript_test

import (
	"flag"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/internal/observe/transcript"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/value"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // The command line still overrides this.
	m.Run()
}

var failures = map[string]trace.Fault{
	"An error occurred while running the tool. Please try again. Error: no seat": trace.ToolFailed,
	"Error: ValueError('no seat')\n Please fix your mistakes.":                   trace.ToolFailed,
	"That seat is taken.\n\nFix the errors and try again.":                       trace.ToolFailed,
	"I encountered an error while trying to use the tool.":                       trace.ToolFailed,
	"2 validation errors for move_seat":                                          trace.Invalid,
	"MCP error -32602: Invalid arguments for tool move_seat":                     trace.Invalid,
	"<tool_use_error>No seat</tool_use_error>":                                   trace.ToolFailed,
	"Tool execution was not approved.":                                           trace.ToolFailed,
	"Traceback (most recent call last):":                                         trace.ToolFailed,
	"KeyError: 'seat'":                                                           trace.ToolFailed,
	"Failed to move the seat":                                                    trace.ToolFailed,
	`{"error": "No such trip"}`:                                                  trace.NotFound,
	`{"status": "ERROR", "error_message": "full"}`:                               trace.ToolFailed,
	`{"status_code": 503}`:                                                       trace.ToolFailed,
	`{"isError": true, "content": [{"type": "text", "text": "full"}]}`:           trace.ToolFailed,
	`{"result": {"success": false}}`:                                             trace.ToolFailed,
	`[{"type": "text", "text": "{\"ok\": false}"}]`:                              trace.ToolFailed,
	"{'success': False, 'reason': 'full'}":                                       trace.ToolFailed,
	"Outcome(success=False, reason='full')":                                      trace.ToolFailed,
	"success=False reason='full'":                                                trace.ToolFailed,
}

var refusals = []string{
	"Trip QX7T2M not found.", "Could not move the seat: it is taken", "Sorry, that seat is taken.", "Permission denied",
	"The trip cannot be cancelled", "Cancellation failed", "Insufficient funds", "False", `{"status": "not_found"}`,
	`{"status": "declined"}`, `{"message": "Invalid seat"}`, "The trip was not cancelled.", "Payment declined",
	"Folder 'trips/May 2' not found.", "Only the owner can move it.", "Only a clerk may move it.", `"Trip not found"`,
	"Unfortunately, the trip is locked.", "I'm sorry, that seat is gone.", "Something went wrong", "HTTP 503",
	"500 Internal Server Error", "No trip with that number", "Trip 'QX7T2M' not found", "Trip QX7T2M: not found",
	"Seat 14C is already taken", "Rate limit exceeded", "(False, 'full')", `[{"error": "full"}]`,
	`{"data": {"success": false}}`, `{"output": "Error: full"}`, `{"code": 409, "msg": "The flight is full"}`,
	`{"trip": "QX7T2M", "message": "Error: full"}`, `{"cancelled": false, "reason": "too late"}`,
	`{"status": "error: full"}`,
}

var successes = []string{
	"Moved to 14C with no errors", "Cancelled. The fee cannot be refunded.", "Ticket opened: login failed twice",
	"Cancelled the failed payment", "Seat 14C is booked and cannot be changed", "No fee was charged",
	`{"ok": true, "error": null}`, `{"errors": [], "failed": 0}`, "{'success': True, 'error': None}",
	`{"isError": false, "content": [{"type": "text", "text": "Moved"}]}`, `{"status": "cancelled"}`, "", "None",
	"Ticket T-41 opened: something went wrong at login", "500 points added", `{"code": 200, "message": "Moved"}`,
	`{"id": "T-41", "message": "Cannot log in"}`, `{"id": "QX7T2M", "seat": "14C", "cancelled": false}`, "[]",
	`{"data": {"id": "QX7T2M"}}`, `Saved the note "cannot swim"`,
}

func TestFailures(t *testing.T) {
	for result, want := range failures {
		t.Run(result, func(t *testing.T) {
			fault, problem := failureOf(result, false)
			NewWithT(t).Expect(fault).To(Equal(want))
			NewWithT(t).Expect(problem).NotTo(BeEmpty())
		})
	}
}

func TestARefusalFailsOnlyAWrite(t *testing.T) {
	for _, result := range refusals {
		t.Run(result, func(t *testing.T) {
			ofRead, _ := failureOf(result, false)
			ofWrite, _ := failureOf(result, true)
			NewWithT(t).Expect(ofRead).To(BeEmpty())
			NewWithT(t).Expect(ofWrite).NotTo(BeEmpty())
		})
	}
}

func TestSuccesses(t *testing.T) {
	for _, result := range successes {
		t.Run(result, func(t *testing.T) {
			fault, _ := failureOf(result, true)
			NewWithT(t).Expect(fault).To(BeEmpty())
		})
	}
}

func TestWrappersChangeNoJudgement(t *testing.T) {
	results := append(append([]string{}, refusals...), successes...)
	wrappers := []func(text string) any{
		func(text string) any { return map[string]any{"result": text} },
		func(text string) any { return []any{map[string]any{"type": "text", "text": text}} },
		func(text string) any { return map[string]any{"isError": false, "content": text} },
	}
	rapid.Check(t, func(t *rapid.T) {
		result := rapid.SampledFrom(results).Draw(t, "result")
		wrapped := result
		for range rapid.IntRange(1, 3).Draw(t, "depth") {
			wrapped = value.Text(rapid.SampledFrom(wrappers).Draw(t, "wrapper")(wrapped))
		}
		want, _ := failureOf(result, true)
		if got, _ := failureOf(wrapped, true); got != want {
			t.Fatalf("%s gives %q, and %s gives %q", result, want, wrapped, got)
		}
	})
}

func failureOf(result any, isWrite bool) (trace.Fault, string) {
	return transcript.Tools{}.Failure(chat.Message{Text: value.Text(result)}, isWrite)
}
