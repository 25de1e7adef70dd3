package snapshot_test

import (
	"flag"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"example.com/baton/harness/internal/config/project"
	"example.com/baton/harness/internal/judge/snapshot"
	"example.com/baton/harness/internal/judge/tracetest"
	"example.com/baton/internal/value"
)

// writing returns the snapshot of one write, from a run of a second that began at a time.
func writing(body string, began time.Time) *snapshot.Snapshot {
	return &snapshot.Snapshot{
		Writes: []snapshot.Write{{Agent: "b", Op: "shop.send", Body: tracetest.Value(body)}},
		Clock:  &snapshot.Clock{Began: began, Ended: began.Add(time.Second)},
	}
}

func TestANewOptionalParameterChangesNoTranscript(t *testing.T) {
	of := func(parameters, body string, result any) *snapshot.Snapshot {
		s := writing(body, time.Now())
		s.Handoff, s.Writes[0].Result = tracetest.Value(`{"tools": {"send": `+parameters+`}}`), result
		return s
	}
	differences := func(parameters, body string, result any) snapshot.Diff {
		golden := of(`{"to": "string"}`, `{"to": "a"}`, result)
		golden, run := snapshot.WithUsedTools(golden, of(parameters, body, result), []string{"send"})
		comparer := snapshot.Comparer{Contract: &project.Contract{}}
		return comparer.Compare(golden.WithoutNullArguments(), run.WithoutNullArguments())
	}
	const more = `{"to": "string", "cc": "string"}`
	g := NewWithT(t)
	g.Expect(differences(more, `{"to": "a", "cc": null}`, "sent")).To(BeZero())
	g.Expect(differences(more, `{"to": "a", "cc": "b"}`, "sent")).NotTo(BeZero(), "it is used")
	g.Expect(differences(more, `{"to": "a", "cc": null}`, nil)).NotTo(BeZero(), "an API is sent the null")
	g.Expect(differences(`{"cc": "string"}`, `{"to": "a"}`, "sent")).NotTo(BeZero(), "the old one is gone")
}

func TestWhatDiffersInAWrite(t *testing.T) {
	contract := &project.Contract{
		Prose:     value.MustPaths("shop.send.text", "shop.send.lines[*].note", "shop.other.name"),
		Volatile:  value.MustPaths("shop.send.nonce"),
		Unordered: value.MustPaths("shop.send.tags"),
	}
	for _, row := range []struct {
		name, was, now string
		advice         string // "same" if nothing differs
	}{
		{"a number's spelling", `{"n": 4900}`, `{"n": 4900.0}`, "same"},
		{"declared prose", `{"text": "We paid."}`, `{"text": "It is paid."}`, "same"},
		{"prose in a list", `{"lines": [{"note": "a b"}]}`, `{"lines": [{"note": "c d"}]}`, "same"},
		{"a volatile value", `{"nonce": "a1"}`, `{"nonce": "b2"}`, "same"},
		{"an unordered list", `{"tags": [1, 2]}`, `{"tags": [2, 1]}`, "same"},
		{
			"a new UUID", `{"ref": "r:11111111-2222-4333-8444-555555555555"}`,
			`{"ref": "r:99999999-2222-4333-8444-555555555555"}`, "same",
		},
		{"another operation's prose", `{"name": "Acme Tools"}`, `{"name": "Apex Toys"}`, "prose: [shop.send.name]"},
		{"a text in a list", `{"to": ["a b"]}`, `{"to": ["c d"]}`, `prose: ["shop.send.to[*]"]`},
		{"a single word", `{"code": "a1"}`, `{"code": "b2"}`, "volatile: [shop.send.code]"},
		{"prose that has become empty", `{"text": "We paid."}`, `{"text": ""}`, ""},
		{"an amount", `{"n": 4900}`, `{"n": 490}`, ""},
	} {
		t.Run(row.name, func(t *testing.T) {
			g := NewWithT(t)
			diff := snapshot.Between(nil, contract, writing(row.was, time.Time{}), writing(row.now, time.Time{}))
			g.Expect(diff.IsEmpty()).To(Equal(row.advice == "same"))
			if row.advice == "" || row.advice == "same" {
				g.Expect(diff.Advice("it")).To(BeEmpty())
			} else {
				g.Expect(diff.Advice("it")).To(HaveSuffix(row.advice))
			}
		})
	}
}

func TestAConstantUUIDIsCompared(t *testing.T) {
	const constant = "11111111-2222-4333-8444-555555555555"
	uuid := func(first string) string { return first + constant[1:] }
	of := func(ledger, ref string) *snapshot.Snapshot {
		return writing(`{"ledger": "`+ledger+`", "refs": ["`+constant+`", "`+ref+`"]}`, time.Time{})
	}
	g, golden := NewWithT(t), of(constant, uuid("2"))
	golden.Constants = []string{constant}
	g.Expect(snapshot.Between(nil, nil, golden, of(constant, uuid("3"))).Writes).To(BeEmpty())
	g.Expect(snapshot.Between(nil, nil, golden, of(uuid("4"), uuid("3"))).Writes).To(
		ConsistOf(HaveField("Got", uuid("4"))))
}

func TestWhatProseExcusesInAHandoffAndAReply(t *testing.T) {
	contract := &project.Contract{Prose: value.MustPaths("$", "note")}
	of := func(handoff, reply string) *snapshot.Snapshot {
		fields := tracetest.Value(reply)
		return &snapshot.Snapshot{Handoff: tracetest.Value(handoff), Reply: &snapshot.Reply{Fields: fields}}
	}
	const text, fields = "Please refund it.", `{"method": "card", "note": "It is paid."}`
	for _, row := range []struct {
		name, handoff, reply string
		same                 bool
	}{
		{"a reworded plain handoff", "Refund it, please.", fields, true},
		{"a reworded field of the reply", text, `{"method": "card", "note": "We paid."}`, true},
		{"another field of the reply", text, `{"method": "cheque", "note": "It is paid."}`, false},
		{"a field that has become empty", text, `{"method": "card", "note": " "}`, false},
		{"a handoff that has become empty", `""`, fields, false},
	} {
		t.Run(row.name, func(t *testing.T) {
			diff := snapshot.Between(nil, contract, of(text, fields), of(row.handoff, row.reply))
			NewWithT(t).Expect(diff.IsEmpty()).To(Equal(row.same))
		})
	}
}

func TestWhichTimesFollowTheClock(t *testing.T) {
	// The golden was recorded in a zone one hour east of the run's.
	recording := time.Date(2027, 3, 1, 11, 20, 30, 0, time.FixedZone("", 3600))
	run := time.Date(2027, 3, 4, 16, 45, 10, 0, time.UTC)
	for _, row := range []struct {
		name, was, now string
		same           bool
	}{
		{"now", `"2027-03-01T10:20:30.5Z"`, `"2027-03-04T16:45:10.9Z"`, true},
		{"now in local time", `"2027-03-01 11:20:30"`, `"2027-03-04 16:45:11"`, true},
		{"now as a Unix time", "1803896430", "1804178710", true},
		{"the recording's time, replayed", `"2027-03-01T10:20:30Z"`, `"2027-03-01T10:19:02Z"`, true},
		{"in seven days", `"2027-03-08T10:20:30Z"`, `"2027-03-11T16:45:10Z"`, true},
		{"in seven days, to the minute", `"2027-03-08T10:20"`, `"2027-03-11T16:45"`, true},
		{"tomorrow at nine", `"2027-03-02T09:00:00Z"`, `"2027-03-05T09:00:00Z"`, true},
		{"a fixed time", `"2041-03-04T10:00:00Z"`, `"2041-03-04T10:00:00Z"`, true},
		{"in four minutes", `"2027-03-01T10:24:30Z"`, `"2027-03-04T16:49:10Z"`, true},
		{"four minutes ago for in four minutes", `"2027-03-01T10:24:30Z"`, `"2027-03-04T16:41:10Z"`, false},
		{"in four minutes for four minutes ago", `"2027-03-01T10:16:30Z"`, `"2027-03-04T16:49:10Z"`, false},
		{"now for in half a minute", `"2027-03-01T10:21:00.5Z"`, `"2027-03-04T16:45:10Z"`, false},
		{"in eight days for seven", `"2027-03-08T10:20:30Z"`, `"2027-03-12T16:45:10Z"`, false},
		{"tomorrow at ten for nine", `"2027-03-02T09:00:00Z"`, `"2027-03-05T10:00:00Z"`, false},
		{"nine in another zone", `"2027-03-02T09:00:00Z"`, `"2027-03-05T09:00:00+05:00"`, false},
		{"another fixed time", `"2041-03-04T10:00:00Z"`, `"2041-09-17T03:00:00Z"`, false},
		{"now for a fixed time", `"2041-03-04T10:00:00Z"`, `"2027-03-04T16:45:10Z"`, false},
		{"a fixed time for now", `"2027-03-01T10:20:30Z"`, `"2041-03-04T10:00:00Z"`, false},
	} {
		t.Run(row.name, func(t *testing.T) {
			was, now := writing(`{"pay_at": `+row.was+"}", recording), writing(`{"pay_at": `+row.now+"}", run)
			NewWithT(t).Expect(snapshot.Between(nil, nil, was, now).IsEmpty()).To(Equal(row.same))
		})
	}
}

func TestATimeIsTheSameExactlyIfItKeepsItsDistance(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		seconds := func(label string, least, most int) time.Duration {
			return time.Duration(rapid.IntRange(least, most).Draw(t, label)) * time.Second
		}
		recording := time.Date(2027, 3, 1, 0, 0, 0, 0, time.UTC).Add(seconds("start", 0, 86400))
		run := recording.Add(seconds("wait", 0, 3600))
		ahead, change := seconds("ahead", 100_000, 9_000_000), seconds("change", 4000, 80_000)
		at := func(began time.Time, distance time.Duration) *snapshot.Snapshot {
			return writing(`{"at": "`+began.Add(distance).Format(time.RFC3339)+`"}`, began)
		}
		g := NewWithT(t)
		g.Expect(snapshot.Between(nil, nil, at(recording, ahead), at(run, ahead)).IsEmpty()).To(BeTrue())
		g.Expect(snapshot.Between(nil, nil, at(recording, ahead), at(run, ahead+change)).IsEmpty()).To(BeFalse())
	})
}

func init() {
	_ = flag.Set("rapid.seed", "1") // The command line still overrides these.
	_ = flag.Set("rapid.nofailfile", "true")
}
