package agent

import (
	"encoding/base64"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/internal/value"
)

func TestTheReplyAmongATasksArtifacts(t *testing.T) {
	const (
		call     = `{"data":{"name":"find"},"metadata":{"adk_type":"function_call"}}`
		result   = `{"data":{"response":{}},"metadata":{"adk_type":"function_response"}}`
		question = `{"data":{"name":"ask"},"metadata":{"adk_type":"function_call","adk_is_long_running":true}}`
		thought  = `{"text":"Which id?","metadata":{"adk_thought":true}}`
		done     = `{"text":"Done."}`
	)
	encoded := `"` + base64.StdEncoding.EncodeToString([]byte(`{"status":"ok"}`)) + `"`
	file := `{"raw":` + encoded + `,"mediaType":"application/json"}`
	for _, row := range []struct {
		why   string
		parts []string
		reply string
	}{
		{"a text after a tool's trace", []string{`{"text":"Which one? I will look."}`, call, result, done}, `"Done."`},
		{"a text before a tool's trace", []string{done, call, result}, `"Done."`},
		{"only a trace", []string{call, result}, "null"},
		{"a thought", []string{thought, done}, `"Done."`},
		{"a call that waits for the caller", []string{call, result, question}, `{"name":"ask"}`},
		{"a JSON file", []string{file, done}, `{"status":"ok"}`},
		{"a file of version 0.3", []string{`{"file":{"bytes":` + encoded + `,"name":"a.json"}}`}, `{"status":"ok"}`},
		{"data beside a file", []string{`{"data":{"a":1}}`, file}, `{"a":1}`},
		{"a text file", []string{`{"raw":"RG9uZS4=","mediaType":"text/plain"}`}, `"Done."`},
		{"an image", []string{done, `{"raw":` + encoded + `,"mediaType":"image/png"}`}, `"Done."`},
	} {
		t.Run(row.why, func(t *testing.T) {
			artifacts := `{"parts":[` + strings.Join(row.parts, `]},{"parts":[`) + `]}`
			task, err := value.ParseJSON([]byte(`{"artifacts":[` + artifacts + `]}`))
			NewWithT(t).Expect(err).NotTo(HaveOccurred())
			NewWithT(t).Expect(value.JSON(taskOutput(task, content{}).outcome().value)).To(MatchJSON(row.reply))
		})
	}
}
