package logs

import (
	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/value"
)

var openAIResponses = format{
	name: "OpenAI Responses",
	recognises: func(request, response object) bool {
		hasItems := value.AsList(request["input"]) != nil || value.AsList(response["output"]) != nil
		return hasItems && request["messages"] == nil
	},
	wire: chat.Responses,
	adapt: func(request, _ object) {
		// A prompt that OpenAI stores shows the model these values.
		if variables := value.AsObject(request["prompt"])["variables"]; variables != nil {
			request["instructions"] = value.AsString(request["instructions"]) + "\n" + value.Text(variables)
		}
	},
}
