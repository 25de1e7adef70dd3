package transcript

import (
	"errors"
	"slices"
	"strings"

	"example.com/baton/harness/internal/observe/chat"
	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// Some agents act by writing Python, as smolagents' CodeAgent does. Their prompt declares the tools as functions.
// Code does not show how often it calls one, or with what, so a whole step is read as one call with no arguments.

// ErrCode says that an agent's work is code, and that nothing shows what the code did.
var ErrCode = errors.New("an agent acts by writing code, and nothing shows which calls that code made")

const (
	// codeTool is the name under which a step of code stands among the calls. It is smolagents' own.
	codeTool = "python_interpreter"
	// answerFunction is the function with which the code ends its agent's work.
	answerFunction = "final_answer"
	// computedAnswer stands for an answer that the code does not spell out.
	computedAnswer = "(what its code worked out)"
)

// A function is a tool that a prompt declares in Python.
type function struct {
	name string
	// takesTask says that it has the signature of another agent.
	takesTask bool
}

const pythonString = `[fr]?(?:"""(?s:(.*?))"""|'''(?s:(.*?))'''|"((?:\\.|[^"\\])*)"|'((?:\\.|[^'\\])*)')`

var (
	declaration = value.Pattern(`(?m)^\s*def (\w+)\((task\b)?`)
	codeStart   = value.Pattern("<code>|```py(?:thon)?\\n")
	// codeError opens what smolagents tells a model whose code raised an exception.
	codeError     = value.Pattern(`^(?:Call id: \S+\n)?Error:\n`)
	answerCall    = value.Pattern(`(?m)^` + answerFunction + `\(\s*(?:answer\s*=\s*)?`)
	leadingString = value.Pattern(`^\s*` + pythonString)
	leadingName   = value.Pattern(`^(\w+)\s*\)`)
	unescape      = strings.NewReplacer(`\n`, "\n", `\"`, `"`, `\'`, `'`, `\\`, `\`)
)

// codeIn returns the code that a turn's model wrote for its program to run, or "". An agent that only shows its user
// some code has neither the thought before it nor the function that ends its work.
func codeIn(t *Turn) string {
	text := t.text()
	isStep := strings.HasPrefix(strings.TrimSpace(text), "Thought:") ||
		strings.Contains(t.Request.Prompt(), "def "+answerFunction+"(")
	if !isStep || len(t.Request.Tools) > 0 || !declaration().MatchString(t.Request.Prompt()) {
		return ""
	}
	if code := value.AsString(value.AsObject(chat.Message{Text: text}.Content())["code"]); code != "" {
		return code // The step is a structured output.
	}
	if at := codeStart().FindStringIndex(text); at != nil {
		return strings.TrimSpace(text[at[1]:])
	}
	return text // The program may have tags of its own, or run bare code.
}

// codeCalls returns the calls of a turn that acts by code: the step, and its answer if it gives one.
func (r *Reader) codeCalls(t *Turn) (calls []*Call) {
	code := codeIn(t)
	if code == "" {
		return nil
	}
	var used []function
	for _, declared := range declaration().FindAllStringSubmatch(t.Request.Prompt(), -1) {
		if name := declared[1]; name != answerFunction && value.HasToken(withoutStrings(code), name) {
			used = append(used, function{name: name, takesTask: declared[2] != ""})
		}
	}
	answers := strings.Contains(code, answerFunction+"(")
	if used != nil || !answers {
		step := r.newCall(chat.Message{Role: chat.Call, Tool: codeTool}, t)
		step.inText, step.isCode, step.functions = true, true, used
		calls = append(calls, step)
	}
	if answers {
		answer := r.newCall(chat.Message{Role: chat.Call, Tool: answerFunction, Text: answerIn(code)}, t)
		answer.inText, answer.isCode = true, true
		calls = append(calls, answer)
	}
	return calls
}

var stringOrComment = value.Pattern(`#.*|` + pythonString)

// withoutStrings leaves of some code what may call a function. That includes a format string.
func withoutStrings(code string) string {
	return stringOrComment().ReplaceAllStringFunc(code, func(found string) string {
		if found[0] == 'f' {
			return found
		}
		return " "
	})
}

// answerIn returns the text or the dict that some code is sure to give as its answer, directly or through a variable.
func answerIn(code string) string {
	at := answerCall().FindStringIndex(code)
	if at == nil || strings.Count(code, answerFunction+"(") > 1 {
		return computedAnswer
	}
	argument := code[at[1]:]
	if name := leadingName().FindStringSubmatch(argument); name != nil {
		assigned := strings.Split("\n"+code[:at[0]], "\n"+name[1]+" = ")
		argument = strings.TrimPrefix(assigned[len(assigned)-1], "(")
	}
	if strings.HasPrefix(argument, "{") {
		return value.Text(value.Printed(argument[:strings.LastIndexByte(argument, '}')+1]))
	}
	var pieces []string // Python joins strings that stand side by side.
	for found := leadingString().FindStringSubmatch(argument); found != nil; {
		pieces = append(pieces, found[1:]...)
		argument = argument[len(found[0]):]
		found = leadingString().FindStringSubmatch(argument)
	}
	if pieces == nil {
		return computedAnswer
	}
	return unescape.Replace(strings.Join(pieces, ""))
}

// dropUnreachedAnswer takes back the answer in a turn's code, if the next request shows that the code failed.
func (t *Turn) dropUnreachedAnswer(next *Turn) {
	if t.actsByCode() && codeError().MatchString(LastUserText(next.Request.Messages)) {
		t.Calls = those(t.Calls, func(c *Call) bool { return c.Tool != answerFunction })
	}
}

func (t *Turn) actsByCode() bool { return t != nil && t.Calls != nil && t.Calls[0].isCode }

// repeatsCode reports whether a message is the turn's own step. smolagents closes the code's tag, and lists it again.
func (t *Turn) repeatsCode(m chat.Message) bool {
	return t.actsByCode() &&
		(strings.HasPrefix(m.Text, strings.TrimSpace(t.text())) || strings.HasPrefix(m.Text, "Calling tools:"))
}

// mayRunAgent reports whether a step of code calls a function that has the signature of an agent.
func (c *Call) mayRunAgent() bool {
	return slices.ContainsFunc(c.functions, func(f function) bool { return f.takesTask })
}

// UnseenFunctions returns the functions that the code of some turns calls, and whose work no mock has shown. One that
// may write needs a write in a step that calls it. For one that only reads, any call to a mock will do.
func (p Tools) UnseenFunctions(turns []*Turn) (unseen []string) {
	var used []string
	reachedMock, isShown := false, map[string]bool{}
	for _, t := range turns {
		for _, c := range t.Calls {
			reachedMock = reachedMock || c.calledAPI
			wrote := slices.ContainsFunc(c.apiCalls, func(call *trace.Call) bool { return call.Write })
			for _, f := range c.functions {
				used = append(used, f.name)
				isShown[f.name] = isShown[f.name] || wrote || f.takesTask && c.handsOver
			}
		}
	}
	slices.Sort(used)
	return slices.DeleteFunc(slices.Compact(used), func(name string) bool {
		onlyReads := slices.Contains(p.Reads, name) || naming.IsRead(name) && !slices.Contains(p.Writes, name)
		return isShown[name] || onlyReads && reachedMock
	})
}
