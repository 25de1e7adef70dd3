package transcript

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"example.com/baton/harness/trace"
	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
)

// Frameworks turn an exception into a text for the model, so the text is often the only sign that a call failed. The
// reading of it errs toward a failure, since a failed write that counts as done would let a case pass.

// unwrap returns a result without the wrappers that MCP and the frameworks put around it. JSON within a
// text is decoded. A wrapper that reports an error stays, so that [Tools.Failure] still finds it.
func unwrap(result any) any {
	switch v := result.(type) {
	case string:
		if text := strings.TrimSpace(v); strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[") {
			if decoded, err := value.ParseJSON([]byte(text)); err == nil {
				return unwrap(decoded)
			}
		}
	case []any:
		if len(v) == 1 && value.Loc([]any{0, "type"}).In(v) == "text" {
			return unwrap(v[0])
		}
	case map[string]any:
		if inner := wrapped(v); inner != nil {
			return unwrap(inner)
		}
	}
	return result
}

// wrapped returns what an object only wraps, or nil if it is a result in its own right.
func wrapped(object map[string]any) any {
	switch {
	case object["type"] == "text" && object["text"] != nil:
		return object["text"]
	case object["isError"] == false && object["structuredContent"] != nil:
		return object["structuredContent"]
	case object["isError"] == false:
		return object["content"]
	case len(object) != 1:
		return nil
	}
	if _, isList := object["content"].([]any); isList {
		return object["content"]
	}
	return object["result"]
}

// describe returns the fault and the problem of a call that is known to have failed.
func describe(result any) (fault trace.Fault, problem string) {
	problem = cmp.Or(strings.Join(strings.Fields(value.Text(result)), " "), "it returned an error")
	switch {
	case badArguments().MatchString(problem):
		return trace.Invalid, problem
	case naming.SaysNotFound(problem):
		return trace.NotFound, problem
	}
	return trace.ToolFailed, problem
}

var (
	// raised matches how frameworks and runtimes report an exception, a bad call or a call that was not allowed.
	raised = value.Pattern(`(?is)^\W*(?:` +
		`(?:tool |mcp |internal |server |unexpected |fatal |http )*(?:error|exception|failure)\b|failed\b|` +
		`an? (?:\w+ )?(?:error|exception) (?:has )?(?:occurred|was)|(?:i )?encountered (?:an )?error|` +
		`traceback \(most|tool_use_error|\d+ validation errors?|unknown tool|invalid (?:input|arguments) for|` +
		`missing required arg|model tried to call unavailable|i tried reusing the same input|` +
		`action '[^']*' don't exist|the tool call arguments are malformed|` +
		`tool [^\n.]{0,80}(?:not found|not approved|was rejected|failed|timed out|usage limit))`)
	// exceptionName matches a text that opens with the name of an exception, as in "KeyError: 'seat'".
	exceptionName = value.Pattern(`^[\w.]*[a-zA-Z](?:Error|Exception)\b`)
	// errorPage matches a page that a server or a proxy gives in place of an answer.
	errorPage = value.Pattern(`(?is)^\s*<(?:!doctype|html).{0,500}<(?:title|h1)>[^<]*` +
		`\b(?:[45]\d\d|error|unavailable|bad gateway|forbidden)\b`)
	// refusal matches the first clause of a result in which a tool says that it did nothing.
	refusal = value.Pattern(`(?i)^\W*(?:(?:i['’]m |i am |we['’]re |we are )?sorry|unfortunately|oops|invalid|` +
		`unknown|missing|timeout|only .{1,40} (?:can|may)|` +
		`no such|no matching|no \w+(?: \w+)? (?:(?:was )?found|exists|matches|with)|` +
		`(?:http |status )[45]\d\d|[45]\d\d (?:bad|client|conflict|internal|server|too|unprocessable))\b|` +
		`\b(?:went wrong|limit exceeded|(?:was|is) an? (?:error|problem)|already (?:taken|occupied|in use))\b|` +
		`\b(?:failed|declined|denied|refused)(?:$| (?:to|for|because|due|with|by)\b)|` +
		`\b(?:unsuccessful|unable to|could ?n[o']t|can ?not|can't|insufficient|unauthori[sz]ed|forbidden|` +
		`timed out|unavailable|is offline|unreachable|does ?n[o']t exist|is required|is invalid|` +
		`not (?:be |been )?(?:found|allowed|permitted|possible|available|eligible|authori[sz]ed|\w+ed))\b`)
	// subjectLabel matches a record's name in front of what became of it, as in "Booking QX7T2M: not found".
	subjectLabel = value.Pattern(`^(?:[A-Za-z]+ )?#?[\w-]*\d[\w-]*: `)
	// quotedName matches a name in quotes, or an id in brackets. It ends no clause, and its words are not the tool's.
	quotedName   = value.Pattern(`\B'[^'\n]+'\B|"[^"\n]+"|\([\w-]+\)`)
	clauseEnd    = value.Pattern(`[.!;:,](?:\s|$)|\n|\s["'(]| and `)
	badArguments = value.Pattern(`(?i)validation error|parsing tool arguments|` +
		`invalid (?:json )?(?:input|arguments) for|` +
		`missing (?:\d+ )?required (?:positional )?arg|unexpected keyword argument`)
)

func hasFailed(result any) bool {
	switch v := result.(type) {
	case string:
		if isPrintedDict := strings.HasPrefix(v, "{"); isPrintedDict || printedObject().MatchString(v) {
			fields, _ := value.Printed(v).(map[string]any)
			return fieldsSayFailed(fields)
		}
		return isRaised(v) || exceptionName().MatchString(v) || errorPage().MatchString(v)
	case map[string]any:
		return fieldsSayFailed(v)
	}
	return false
}

// retryAdvice holds the words with which frameworks end their report of an exception.
var retryAdvice = []string{"fix the errors and try again", "please fix your mistakes"}

func isRaised(text string) bool {
	isMark := func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	words := strings.TrimRightFunc(text, isMark)
	endsIn := func(advice string) bool { return strings.EqualFold(words[max(len(words)-len(advice), 0):], advice) }
	return raised().MatchString(text) || slices.ContainsFunc(retryAdvice, endsIn)
}

// printedObject matches how Python prints a model or a data class: Result(success=False), or success=False.
var printedObject = value.Pattern(`^(?:\w+\()?\w+=`)

func fieldsSayFailed(fields map[string]any) bool {
	for name, v := range fields {
		if saysFailed(naming.Squash(name), v, fields) {
			return true
		}
	}
	return false
}

// saysFailed reports whether one of the fields, with this squashed name, says that its call failed.
func saysFailed(name string, v any, fields map[string]any) bool {
	isOneOf := func(texts ...string) bool { return slices.Contains(texts, strings.ToLower(value.Text(v))) }
	switch name {
	case "success", "ok", "succeeded", "successful":
		return isOneOf("false", "0", "no")
	case "error", "errors", "iserror", "errormessage", "errorcode", "exitcode", "returncode", "exception", "failed":
		return !value.Blank(v) && !isOneOf("false", "none", "0")
	case "status", "statuscode", "result", "outcome":
		return naming.OutcomeOf(value.Text(v)) == naming.Failed || httpError().MatchString(value.Text(v))
	case "code":
		return httpError().MatchString(value.Text(v)) && (fields["message"] != nil || fields["detail"] != nil)
	case "type":
		return strings.HasPrefix(strings.ToLower(value.Text(v)), "error")
	}
	return false
}

var httpError = value.Pattern(`^[45]\d\d$`)

// refuses reports whether a write's result says that nothing was done, in its opening words or in a part of it.
func refuses(result any) bool {
	switch v := result.(type) {
	case bool:
		return !v
	case []any:
		return len(v) > 0 && !slices.ContainsFunc(v, func(item any) bool { return !partRefuses(item) })
	case map[string]any:
		return fieldsRefuse(v)
	case string:
		return textRefuses(v)
	}
	return false
}

// denies reports whether a write's result holds an error code, or a false flag that is named after its tool.
func denies(tool string, result any) bool {
	if text, isText := result.(string); isText && strings.HasPrefix(text, "{") {
		result = value.Printed(text)
	}
	isOwnState := func(word string) bool { return naming.IsStateAfter(word, tool) }
	for name, v := range value.AsObject(result) {
		words := naming.Words(name)
		if v == false && slices.ContainsFunc(words, isOwnState) && len(words) <= 2 && words[0] != "already" {
			return true
		}
	}
	code := naming.Words(value.AsString(value.AsObject(result)["code"]))
	return !slices.ContainsFunc(code, isOwnState) &&
		(refusal().MatchString(strings.Join(code, " ")) || errorWords.HasAny(code))
}

var errorWords = naming.SetOf("error invalid locked conflict expired exceeded duplicate rejected")

func partRefuses(part any) bool {
	part = unwrap(part)
	return hasFailed(part) || refuses(part)
}

// envelopes are the fields that may hold all that a result has to say.
var envelopes = []string{"message", "msg", "detail", "output", "response", "data", "body", "result"}

func fieldsRefuse(fields map[string]any) bool {
	status := strings.Join(naming.Words(value.Text(fields["status"])), " ")
	if fields["status"] != nil && (refusal().MatchString(status) || isRaised(status)) {
		return true
	}
	if fields["success"] == true || fields["ok"] == true || naming.OutcomeOf(status) == naming.Done {
		return false
	}
	isErrorCode := httpError().MatchString(value.Text(fields["code"]))
	for name, v := range fields {
		text, isText := v.(string)
		switch {
		case !slices.Contains(envelopes, name):
			// Without a reason, a flag such as "locked" may be just what the tool was to bring about.
			isExplained := naming.ReportsChange(name) && fields["reason"] != nil
			if v == false && (isExplained || name == "updated" && len(fields) == 1) {
				return true
			}
		case isErrorCode, len(fields) == 1 && partRefuses(v), isText && errorLabel().MatchString(text):
			return true
		}
	}
	return false
}

var errorLabel = value.Pattern(`(?i)^\W*(?:error:|failed to\b|an error occurred)`)

func textRefuses(text string) bool {
	if strings.HasPrefix(text, "{") {
		fields, _ := value.Printed(text).(map[string]any)
		return fieldsRefuse(fields)
	}
	if strings.EqualFold(text, "false") || strings.HasPrefix(text, "(False,") {
		return true
	}
	text = strings.Trim(text, `"`) // A tool may return its text as JSON.
	text = subjectLabel().ReplaceAllString(quotedName().ReplaceAllString(text, "name1"), "")
	return refusal().MatchString(clauseEnd().Split(text, 2)[0])
}
