package transcript

import (
	"slices"
	"strings"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/internal/value"
)

// Recognise returns the agent that makes a request, or the app's own name if the request fits none.
func Recognise(app *project.App, r *chat.Request) (string, error) {
	prompt, tools := PromptOf(r), Offered(r)
	var found *project.Member
	for _, name := range project.Names(app.Members) {
		m := app.Members[name]
		if !fits(m, prompt, tools) {
			continue
		}
		if found != nil {
			const problem = "one model request fits both %s and %s; its prompt is %s"
			return "", m.Pos.Errorf(problem, found.Name, m.Name, value.Short(prompt)).
				WithFix("give each a piece of prompt, or a tool, that the other lacks")
		}
		found = m
	}
	if found == nil {
		return app.Name, nil
	}
	return found.Name, nil
}

// Recognizes reports whether a request fits all that the project says about an agent.
func Recognizes(m *project.Member, r *chat.Request) bool { return fits(m, PromptOf(r), Offered(r)) }

func fits(m *project.Member, prompt string, tools []string) bool {
	return strings.Contains(prompt, oneLine(m.Prompt)) && (m.HasTool == "" || Includes(tools, m.HasTool))
}

// PromptOf returns the system prompt, or the first message of a framework that sends none.
func PromptOf(r *chat.Request) string {
	if prompt := r.Prompt(); prompt != "" || len(r.Messages) == 0 {
		return oneLine(prompt)
	}
	return oneLine(r.Messages[0].Text)
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Offered returns the names of a request's tools, also those that its prompt lists for a model that calls
// tools in plain text.
func Offered(r *chat.Request) (names []string) {
	for _, tool := range r.Tools {
		names = append(names, tool.Name)
	}
	for _, listed := range strings.Split(PromptOf(r), "Tool Name: ")[1:] {
		name, _, _ := strings.Cut(listed, " Tool Arguments:")
		names = append(names, strings.TrimSpace(name))
	}
	return names
}

// Includes reports whether the result of [Offered] holds a tool. In a prompt, more words may follow its name.
func Includes(tools []string, name string) bool {
	return slices.ContainsFunc(tools, func(tool string) bool { return strings.HasPrefix(tool+" ", name+" ") })
}
