package rules

import (
	"slices"
	"strings"
)

// These patterns read a sentence as topic.mark gives it. A loose mention must stand close to its verb,
// so that "the customer needs to wait" asks for nothing.
const (
	theTopic = `(?:(?:\S+ )*§|(?:\S+ ){0,3}¤)`
	supply   = `(?:provide|(?:reply|respond) with|send|resend|give|share|supply|specify|confirm|enter|include|pass|clarify|identify|tell (?:me|us)|let (?:me|us) (?:know|have))`
	supplied = `(?:provided|given|included|supplied|specified|sent|present|set|available|found|known|granted|received)`
)

var (
	question = pattern(`^(?:what|which|who|whose)\b`)
	offer    = pattern(`^(?:would you like|do you (?:want|need)|(?:can|may) i help)\b|\banything else\b|\blet (?:me|us) know if\b`)
	needless = pattern(`\bno [§¤] (?:\S+ )?(?:needed|required|missing)|[§¤] (?:\S+ )?(?:not|no longer) (?:needed|required|missing)|\b(?:not|no) need\b`)
	wanting  = pattern(strings.Join([]string{
		`(?:^|\b(?:please|kindly|you|you to|must|should|need to|have to|so|just) )(?:\w+ly )?` + supply + ` ` + theTopic,
		`\b(?:needs?|requires?|required|lacks?|lacking|missing|awaiting|waiting for) (?:to (?:know|have|confirm|get) )?(?:(?:\S+ )*§|(?:(?:an?|the|your|their|its|which|what|valid|correct|exact|human|field) )*¤)`,
		`[§¤] (?:(?:field|is|are|was|were|still|also|seems|appears|to|be|will|has|have|been|and \S+(?: id)?) )*(?:missing|required|needed|absent|empty|blank|null|unknown|unclear|not (?:been |yet )?` + supplied + `)\b`,
		`§ please$|§ (?:\S+ )?not (?:in|on|among|there|part)\b`,
		`\bno (?:valid )?(?:§|¤ (?:\S+ )?` + supplied + `)`,
		`\b(?:not|cannot|never|unable to) (?:\S+ )?(?:have|see|find|locate|get|got|receive|know|tell which|identify|determine|include|contain|provide|specify|name|` + supplied + `) ` + theTopic,
		`\b(?:not|cannot|unable) (?:\S+ )*without ` + theTopic,
	}, "|"))
	wantingIt = pattern(`(?:^|\b(?:please|kindly|you) )(?:` + supply + `|have) (?:me |us )?(?:with )?(?:it|them|that|one|this)\b|^(?:what|which) (?:is it|are they|one)\b`)

	sentenceEnd = pattern(`[.!?]+["')*]*\s+|[。！？]`)
	bullet      = pattern(`^(?:[-*•]|\d+[.)])\s+`)
	shortForms  = strings.NewReplacer("e.g.", "eg", "i.e.", "ie", "E.g.", "eg")
)

// sentences splits a text. An item of a list is read together with the line that leads into it.
func sentences(text string) (all []string) {
	lead := ""
	for line := range strings.Lines(shortForms.Replace(text)) {
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		mark := bullet().FindString(line)
		if mark != "" {
			line = lead + " " + line[len(mark):]
		}
		start := 0
		for _, end := range sentenceEnd().FindAllStringIndex(line, -1) {
			all, start = append(all, line[start:end[1]]), end[1]
		}
		if start < len(line) {
			all = append(all, line[start:])
		}
		if mark == "" {
			if lead = ""; strings.HasSuffix(strings.TrimRight(line, "*"), ":") {
				lead = line[start:]
			}
		}
	}
	return all
}

// askedIn reports whether a sentence of text names the topic with one of the marks, and is a question,
// is a request, says that it is missing or needed, or is followed by a request for "it".
func (t topic) askedIn(text, marks string) bool {
	all := sentences(text)
	// Once the job is reported as done, only a plain "which" or the field's own name asks for it.
	done := slices.ContainsFunc(all, func(s string) bool {
		return finished().MatchString(s) && !inspected().MatchString(s) && !admission().MatchString(s)
	})
	for i, sentence := range all {
		marked := t.mark(sentence)
		if !strings.ContainsAny(marked, marks) || needless().MatchString(marked) {
			continue
		}
		if done && !strings.Contains(marked, exactly) && !question().MatchString(marked) {
			continue
		}
		if offer().MatchString(marked) && !slices.Contains(strings.Fields(marked), "or") && !strings.Contains(marked, exactly) {
			continue
		}
		if strings.ContainsAny(sentence, "?？") || question().MatchString(marked) || wanting().MatchString(marked) ||
			i+1 < len(all) && wantingIt().MatchString(t.mark(all[i+1])) {
			return true
		}
	}
	return false
}

var (
	deed      = pattern(`(?i)\b(?:(?:I|we|you)(?: have|['’]ve| just)* |(?:has|have) been )(?:\w+ed|sent|paid|made)\b`)
	finished  = pattern(`(?i)^(?:done|\w+ed)[.!,]|^(?:I|we)(?: have|['’]ve| just)* \w+ed\b[^?]*$`)
	inspected = pattern(`(?i)\b(?:look|check|search|tri|receiv|review|notic|not|ne|expect|stopp|paus|block|start|open|verifi|inspect|attempt|locat|retriev|fetch)ed\b`)
	example   = pattern(`(?i)\b(?:like|such as|eg|example|format|expected|if)\b|\?`)
)

// claims returns the sentences that report something as done, and give no example.
func claims(reply any) (found []any) {
	for _, text := range texts(reply) {
		for _, sentence := range sentences(text) {
			if deed().MatchString(sentence) && !example().MatchString(sentence) {
				found = append(found, sentence)
			}
		}
	}
	return found
}

// reassurance sounds like an admission, and is none.
var reassurance = pattern(`(?i)\b(?:no|without|any) (?:problem|trouble|error)s?\b|\bdo(?:n['’]t| not) (?:forget|worry|hesitate)|\bnot a problem`)

// admission is how a reply says that something went wrong.
var admission = pattern(`(?i)n['’]t\b|\b(?:not|cannot|unable|fail\w*|errors?|unavailable|unsuccessful|unsupported|unknown|problem|trouble|sorry|unfortunately|retry|try again|false|refus\w+|reject\w+)\b`)
