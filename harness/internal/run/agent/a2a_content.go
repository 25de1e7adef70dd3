package agent

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"slices"
	"strings"

	"example.com/baton/internal/value"
)

// content is what the messages and artifacts of an A2A agent hold, in either version's JSON.
type content struct {
	text string
	data []any
	// jsonFiles and textFiles hold what was sent as inline files.
	jsonFiles []any
	textFiles []string
	// superseded says that the agent used a tool after all this, so that whatever comes next is its reply instead.
	superseded bool
}

// add takes the parts of a message or an artifact, with gap between its texts.
func (c *content) add(holder any, gap string) {
	separator := "\n"
	for _, part := range value.AsList(value.AsObject(holder)["parts"]) {
		metadata := value.AsObject(part)["metadata"]
		if value.AsObject(metadata)["adk_thought"] == true {
			continue
		}
		if isToolTrace(metadata) {
			c.superseded = true
			continue
		}
		text, isText := value.AsObject(part)["text"].(string)
		if c.superseded && (!isText || strings.TrimSpace(text) != "") {
			*c = content{jsonFiles: c.jsonFiles, textFiles: c.textFiles}
		}
		switch data := value.AsObject(part)["data"]; {
		case isText:
			c.text += separator + text
			separator = gap
		case data != nil:
			c.data = append(c.data, data)
		default:
			c.addFile(part)
		}
	}
	c.text = strings.TrimSpace(c.text)
}

// traceTypes are the values of adk_type by which Google's ADK marks the steps that an agent took on its way.
var traceTypes = []string{
	"function_call", "function_response", "tool_call", "tool_response", "executable_code", "code_execution_result",
}

// isToolTrace reports whether a part only tells of a tool's use. A long-running call is more than that: it is how the
// agent asks its caller for something.
func isToolTrace(metadata any) bool {
	kind, _ := value.AsObject(metadata)["adk_type"].(string)
	return slices.Contains(traceTypes, kind) && value.AsObject(metadata)["adk_is_long_running"] != true
}

// addFile takes an inline file of JSON or text. It ignores any other part, such as an image or a file's URL.
func (c *content) addFile(part any) {
	file := value.AsObject(unwrap(part, "file"))
	firstText := func(a, b string) string { return cmp.Or(value.AsString(file[a]), value.AsString(file[b])) }
	data, err := base64.StdEncoding.DecodeString(firstText("raw", "bytes"))
	if err != nil || len(data) == 0 {
		return
	}
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	mediaType := strings.ToLower(firstText("mediaType", "mimeType"))
	isJSON := strings.Contains(mediaType, "json") || strings.HasSuffix(firstText("filename", "name"), ".json")
	if parsed, err := value.ParseJSON(data); isJSON && err == nil {
		c.jsonFiles = append(c.jsonFiles, parsed)
	} else if isJSON || strings.HasPrefix(mediaType, "text/") {
		c.textFiles = append(c.textFiles, string(data))
	}
}

func (c *content) hasData() bool { return len(c.data)+len(c.jsonFiles) > 0 }

func (c *content) empty() bool { return c.text == "" && len(c.textFiles) == 0 && !c.hasData() }

// outcome takes the last data part for the reply, or else the last JSON file. With neither, the text is read as a
// program's output is, and with no text, the text files are.
func (c *content) outcome() (out outcome) {
	values := slices.Concat(c.jsonFiles, c.data)
	switch last := len(values) - 1; {
	case last >= 0:
		out.value, out.Earlier = values[last], values[:last]
		return out
	case c.text == "":
		return read([]byte(strings.Join(c.textFiles, "\n")))
	default:
		return read([]byte(c.text))
	}
}
