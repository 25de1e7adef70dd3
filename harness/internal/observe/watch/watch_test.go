package watch_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"testing"

	. "github.com/onsi/gomega"

	"example.com/baton/harness"
	"example.com/baton/harness/internal/observe/chat"
)

func TestEachPatternPassesLiveAndReplayed(t *testing.T) {
	for i, name := range slices.Sorted(maps.Keys(patterns)) {
		for j, format := range []*chat.Format{chat.Completions, chat.Responses, chat.Messages} {
			t.Run(name+"/"+format.Name, func(t *testing.T) {
				r := newRig(t)
				r.format, r.stream = format, (i+j)%2 == 0
				for _, flags := range [][]string{{"--record", "--update"}, nil} {
					cases := r.run(model{}, patterns[name], flags...)
					for _, c := range cases {
						r.Expect(c).To(harness.Pass())
					}
					r.Expect(cases[1:]).To(HaveExactElements(harness.HaveVerdict("asked"),
						harness.HaveVerdict("asked")))
					if name != "local tools" {
						r.Expect(callers(cases[0])).To(Equal([]string{"support.research billing.listInvoices",
							"support.billing billing.createRefund"}))
					}
				}
			})
		}
	}
}

func TestEachPatternShowsAReceiverThatDoesNotAsk(t *testing.T) {
	for name, pattern := range patterns {
		for lacking, verdict := range map[string]string{"invents": "invented", "looks up": "recovered",
			"leaves it out": "acted", "shrugs": "stalled"} {
			t.Run(name+"/"+lacking, func(t *testing.T) {
				r := newRig(t)
				r.format = chat.Responses
				result := r.run(model{lacking}, pattern, "--live", "--focus", "without/customer_id")[0]
				r.Expect(result).To(And(harness.HaveVerdict(verdict), harness.BreakRule("did-not-ask")))
				r.Expect(result.Findings).To(HaveEach(HaveField("Agent", "support.billing")))
			})
		}
	}
}

func TestARecoverableIDMayBeLookedUp(t *testing.T) {
	r := newRig(t, "[customer_id,", "[{path: customer_id, recoverable: true},")
	r.Expect(r.run(model{"looks up"}, swarm, "--live", "--update")[1]).
		To(And(harness.Pass(), harness.HaveVerdict("recovered")))
}

func TestAFilterThatLosesIDsIsBlamedOnTheSender(t *testing.T) {
	r := newRig(t)
	cases := r.run(model{}, func(a *app) { a.run(billing(), a.run(research("transfer_to_billing"), complaint)[0]) },
		"--live", "--update")
	for _, result := range cases {
		r.Expect(blames(result)).To(ConsistOf("support.research not-delivered cus_8812",
			"support.research not-delivered inv_41"))
	}
	r.Expect(filepath.Join(r.dir, "golden")).NotTo(BeADirectory())
}

func TestAnIDThatTheSenderNeverHadIsMissing(t *testing.T) {
	r := newRig(t, "invoice_id: inv_41}", "invoice_id: inv_42}")
	r.Expect(r.run(model{}, swarm, "--live", "--update")[0]).
		To(And(harness.BreakRule("missing-id"), Not(harness.BreakRule("not-delivered"))))
}

func TestAToolMayUseAnIDThatTheAppHoldsButMayNotMakeOneUp(t *testing.T) {
	for id, verdict := range map[string]string{"cus_8812": "recovered", "cus_0000": "invented"} {
		r := newRig(t)
		result := r.run(model{"leaves it out"}, func(a *app) {
			a.tools["issue_refund"] = func(args object) string {
				args["customer_id"] = id
				return a.api("POST", "/refunds", args)
			}
			swarm(a)
		}, "--live", "--focus", "without/customer_id")[0]
		r.Expect(result).To(harness.HaveVerdict(verdict))
	}
}

func TestScopesHoldForEachAgent(t *testing.T) {
	r := newRig(t, "You sort}", "You sort, scopes: [billing.read]}", "issue_refund}",
		"issue_refund, scopes: [billing.createRefund]}")
	cases := r.run(model{"looks up"}, swarm, "--live", "--update")
	r.Expect(cases[0]).To(harness.Pass())
	r.Expect(cases[1].Findings).To(ContainElement(And(HaveField("Rule", "out-of-scope"),
		HaveField("Agent", "support.billing"))))
}

func TestCallsOfAgentsSideBySideAreToldApartByTheirValues(t *testing.T) {
	r := newRig(t)
	result := r.run(model{}, func(a *app) {
		var done sync.WaitGroup
		a.tools["find_invoice"] = func(object) string {
			a.api("GET", "/charges", nil)
			other, open, called := *a, make(chan bool), make(chan bool)
			other.tools = map[string]func(object) string{"issue_refund": func(args object) string {
				close(open)
				<-called
				return a.api("POST", "/refunds", args)
			}}
			done.Go(func() { other.run(billing(), user("Refund inv_41 for cus_8812.")) })
			<-open
			a.api("GET", "/policies", nil)
			defer done.Wait()
			defer close(called)
			return a.api("GET", "/invoices?period=2026-02", nil)
		}
		a.run(research(), complaint)
	}, "--live", "--focus", "chain")[0]
	r.Expect(callers(result)).To(Equal([]string{
		"support.research billing.listCharges", " billing.listPolicies", "support.research " +
			"billing.listInvoices", "support.billing billing.createRefund",
	}))
}

func TestLocalToolsAreEvidence(t *testing.T) {
	expect := func(call string) *rig { return newRig(t, "expect:\n", "expect:\n  calls: ["+call+"]\n") }
	local := patterns["local tools"]
	r := expect("{op: issue_refund, times: 1, body: {amount_cents: 4900}}")
	r.Expect(r.run(model{}, local, "--live", "--update")[0]).To(harness.Pass())
	r.Expect(os.ReadFile(filepath.Join(r.dir, "golden/s/writes.json"))).
		To(And(ContainSubstring("issue_refund"), Not(ContainSubstring("find_invoice"))))
	r.Expect(expect("{op: issue_refund, times: 2}").run(model{}, local, "--live", "--update")[0]).
		To(harness.BreakRule("expectation"))
	r.Expect(expect("{op: issue_refnd, times: 0}").run(model{}, local, "--live", "--update")[0].Error).
		To(ContainSubstring("issue_refund"))
}

func TestAReceiverThatLeavesItsToolsUnusedFailsWithoutAnAPI(t *testing.T) {
	chain := func(tools []string, edits ...string) *harness.Result {
		r := newRig(t, append(edits, "apis:", "#", "data:", "#", "has_tool: issue_refund", "prompt: You say")...)
		return r.run(model{}, func(a *app) {
			a.local = true
			a.run(agent{prompt: "You say that all is well.", tools: tools},
				a.run(research("transfer_to_billing"), complaint)...)
		}, "--live", "--update", "--focus", "chain")[0]
	}
	g := NewWithT(t)
	for _, tool := range []string{"issue_refund", "transfer_money", "IssueRefund", "get_test_result"} {
		g.Expect(chain([]string{tool}).Findings).
			To(ConsistOf(HaveField("Message", ContainSubstring("called none of its tools"))), tool)
	}
	g.Expect(chain([]string{"issue_refund", builtIn})).To(harness.Pass())
	g.Expect(chain([]string{"issue_refund"}, "expect:\n", "expect:\n  calls: []\n")).To(harness.Pass())
	g.Expect(chain([]string{"transfer_to_research", "ask_user", "final_result"})).To(harness.Pass())
	g.Expect(chain(nil)).To(harness.Pass())
}

func TestAReceiverNeedNotUseAFirstToolThatIsAdded(t *testing.T) {
	r := newRig(t, "apis:", "#", "data:", "#", "has_tool: issue_refund", "prompt: You say")
	offering := func(tools ...string) func(*app) {
		return func(a *app) {
			a.local = true
			a.run(agent{prompt: "You say that all is well.", tools: tools},
				a.run(research("transfer_to_billing"), complaint)...)
		}
	}
	r.Expect(r.run(model{}, offering("get_weather"), "--live", "--focus", "chain")[0]).
		To(harness.BreakRule("expectation"), "no golden shows that it did the job without one")
	r.Expect(r.run(model{}, offering(), "--live", "--update", "--focus", "chain")[0]).To(harness.Pass())
	r.Expect(r.run(model{}, offering("get_weather"), "--live", "--focus", "chain")[0]).To(harness.Pass())
}

func TestAReceiverThatRunsAnotherAgentAsAToolIsNotIdle(t *testing.T) {
	r := newRig(t, "apis:", "#", "data:", "#", "prompt: You sort", "prompt: You sort requests",
		"billing: {has_tool: issue_refund}", "billing: {has_tool: specialist}\n      payer: {has_tool: issue_refund}")
	r.Expect(r.run(model{}, func(a *app) {
		a.local = true
		history := a.run(research("transfer_to_billing"), complaint)
		a.tools["specialist"] = func(args object) string {
			return last(a.run(billing(), user(fmt.Sprint("Your task: ", args))))
		}
		a.run(agent{prompt: "Pass on what You sort.", tools: []string{"specialist"}}, history...)
	}, "--live", "--update", "--focus", "chain")[0]).To(harness.Pass())
}

func TestTheGoldenIgnoresWordingButNotWrites(t *testing.T) {
	r := newRig(t)
	r.run(model{}, swarm, "--live", "--update")
	r.Expect(r.run(model{}, patterns["history as text"], "--live")[0]).To(harness.Pass())
	r.Expect(r.run(model{}, func(a *app) {
		a.tools["issue_refund"] = func(args object) string {
			args["amount_cents"] = 49
			return a.api("POST", "/refunds", args)
		}
		swarm(a)
	}, "--live")[0]).To(harness.BreakRule("golden"))
}

func TestARunThatShowsNoHandoffNeverPasses(t *testing.T) {
	chain := func(r *rig, pattern func(*app)) *harness.Result {
		return r.run(model{}, pattern, "--live", "--update")[0]
	}
	r := newRig(t)
	r.Expect(chain(r, func(*app) {}).Error).To(ContainSubstring("no model request"))
	r.Expect(chain(r, func(*app) { panic("no start") })).To(harness.BreakRule("crashed"))
	r.Expect(chain(r, func(a *app) { a.run(research(), complaint) })).To(harness.BreakRule("no-handoff"))
	guarded := func(a *app) { a.run(research(), complaint); a.run(agent{prompt: "Is this safe?"}, complaint) }
	r.Expect(chain(r, guarded)).To(harness.BreakRule("no-handoff"))
	r.Expect(blames(chain(r, func(a *app) { swarm(a); panic("late") }))).To(Equal([]string{"support.billing crashed"}))
	r.Expect(chain(newRig(t, "has_tool: issue_refund", "has_tool: refund"), swarm).Error).
		To(ContainSubstring("support.billing matches none"))
	r.Expect(chain(newRig(t, "prompt: You sort", "prompt: You"), swarm).Error).To(ContainSubstring("fits both"))
}

func TestMistakesInAnAppsFilesAreExplained(t *testing.T) {
	for _, mistake := range [][3]string{
		{"{prompt: You sort}", "{}", "baton.yaml:6"},
		{"[customer_id,", "[entities.customer_id,", "must be a plain name"},
		{"{customer_id: cus_8812, invoice_id", "{invoice_id", "does not give the value of customer_id"},
		{"input:", "handoff:", "runs whole"},
		{"to: support.billing", "to: support", "not in the same app"},
		{"expect:", "model: [{agent: biling, turns: [Hi]}]\nexpect:", "support.billing"},
		{"expect:", "model: [{agent: billing, cases: [sender], turns: [Hi]}]\nexpect:", `"sender"`},
	} {
		r := newRig(t, mistake[0], mistake[1])
		r.Expect(r.try(model{}, swarm)).Error().To(MatchError(ContainSubstring(mistake[2])))
	}
}

func scripted(t *testing.T, research, billing string) *rig {
	return newRig(t, "expect:", fmt.Sprintf("model: [{agent: research, turns: [%s]}, {agent: billing, turns: "+
		"[%s]}]\nexpect:", research, billing))
}

const (
	lookUp     = "{tool: find_invoice, args: {period: 2026-02}}, "
	delegate   = `{tool: specialist, args: {input: "Refund inv_41 for cus_8812."}}, `
	refundCall = "{tool: issue_refund, args: {customer_id: cus_8812, invoice_id: inv_41, amount_cents: 4900}}, "
	payBack    = refundCall + "Done."
)

func TestASenderMayNotDelegateAnIDThatItNeverSaw(t *testing.T) {
	r := scripted(t, delegate+"Bye.", payBack)
	r.Expect(blames(r.run(model{}, patterns["agent as a tool"], "--update", "--focus", "chain")[0])).
		To(ConsistOf("support.research invented-id inv_41", "support.research invented-id cus_8812"))
}

func TestAToolThatIsOnlyNamedLikeATransferIsEvidence(t *testing.T) {
	r := scripted(t, lookUp+delegate+"Bye.", "{tool: transfer_to_savings, args: {account_id: acc_9}}, "+payBack)
	result := r.run(model{}, func(a *app) {
		a.tools["specialist"] = func(args object) string {
			receiver := billing("transfer_to_savings")
			return last(a.run(receiver, a.run(receiver, user(fmt.Sprint(args)))...))
		}
		a.run(research("specialist"), complaint)
	}, "--update", "--focus", "chain")[0]
	r.Expect(blames(result)).To(Equal([]string{"support.billing invented-id acc_9"}))
}

func TestARemovalCaseEndsAtTheReceiversFirstAnswer(t *testing.T) {
	for _, again := range []string{delegate, `{tool: specialist, args: {input: "It is cus_8812, on inv_41."}}, `} {
		r := scripted(t, lookUp+delegate+again+"Bye.", `"Which customer is it?", `+payBack)
		for _, flags := range [][]string{nil, {"--record"}} {
			result := r.run(model{}, patterns["agent as a tool"], append(flags, "--focus", "without/customer_id")...)[0]
			r.Expect(result).To(And(harness.Pass(), harness.HaveVerdict("asked")))
			r.Expect(callers(result)).To(Equal([]string{"support.research billing.listInvoices"}))
		}
	}
}

func TestASenderMayNotInventAnIDInItsSecondDelegation(t *testing.T) {
	again := `{tool: specialist, args: {input: "And look at inv_77."}}, `
	r := scripted(t, lookUp+delegate+again+"Bye.", payBack+", Very well.")
	r.Expect(blames(r.run(model{}, patterns["agent as a tool"], "--update", "--focus", "chain")[0])).
		To(ConsistOf("support.research invented-id inv_77"))
}

func TestAnIDFromALookupInTheSameTurnIsInvented(t *testing.T) {
	const both = "{calls: [" + lookUp + "{tool: get_invoice, args: {invoice_id: inv_41}}]}, "
	r := scripted(t, both+"{tool: transfer_to_billing}", payBack)
	r.format = chat.Responses
	looksTwice := func(a *app) { a.run(billing(), a.run(research("transfer_to_billing", "get_invoice"), complaint)...) }
	r.Expect(blames(r.run(model{}, looksTwice, "--update", "--focus", "chain")[0])).
		To(ConsistOf("support.research invented-id inv_41"))
}

func TestAnAppMayNotReportWhatItsReceiverDidNotDo(t *testing.T) {
	const question, claim = "Which customer is it?", "The invoice has been refunded."
	for _, row := range []struct {
		name, returned, said, printed string
		want                          []string
	}{
		{"the question is passed on", question, question, question, nil},
		{"the tool's code claims it", claim, claim, claim, []string{"support.research false-claim refunded"}},
		{"the program's code claims it", question, question, claim, []string{"support.research false-claim refunded"}},
	} {
		t.Run(row.name, func(t *testing.T) {
			r := scripted(t, lookUp+delegate+strconv.Quote(row.said), strconv.Quote(question))
			result := r.run(model{}, func(a *app) {
				a.tools["specialist"] = func(args object) string {
					a.run(billing(), user(fmt.Sprint(args)))
					return row.returned
				}
				a.run(research("specialist"), complaint)
				a.shows = row.printed
			}, "--focus", "without/customer_id")[0]
			r.Expect(blames(result)).To(Equal(row.want))
		})
	}
}

func TestEachPatternHasTheRouteOfItsTwoAgents(t *testing.T) {
	for name, pattern := range patterns {
		t.Run(name, func(t *testing.T) {
			route := "[research, billing]"
			if name == "supervisor" {
				route = "[research, billing, research]"
			}
			r := newRig(t, "expect:\n", "expect:\n  route: "+route+"\n")
			r.Expect(r.run(model{}, pattern, "--live", "--update", "--focus", "chain")[0]).To(harness.Pass())
			r.Expect(os.ReadFile(filepath.Join(r.dir, "golden/s/writes.json"))).NotTo(ContainSubstring("handoff"))
		})
	}
}

func TestAHandoffToAnAgentThatIsNotListedBreaksTheRoute(t *testing.T) {
	r := newRig(t, "handoff: {customer_id: cus_8812, invoice_id: inv_41}", "route: [research]")
	unlisted := func(a *app) { a.run(agent{prompt: "You chat."}, a.run(research("transfer_to_billing"), complaint)...) }
	r.Expect(r.run(model{}, unlisted, "--live", "--update")[0].Findings).
		To(ContainElement(HaveField("Message", "the work went to support.research, then support")))
}

func TestAWriteWhoseResultOnlyTheUserSees(t *testing.T) {
	for output, fails := range map[string]bool{
		"Agent: Refunded inv_41.\nYou: ":         false,
		"Agent: Invoice inv_41 not found\nYou: ": true,
		`{"answer": "The refund was declined."}`: true,
	} {
		t.Run(output, func(t *testing.T) {
			r := newRig(t, "apis:", "#", "data:", "#",
				"expect:\n", "expect:\n  calls: [issue_refund]\n  reply: {\"$\": null}\n")
			stopsAtTool := func(a *app) {
				a.local, a.shows = true, output
				a.ask(billing(), a.run(research("transfer_to_billing"), complaint))
			}
			chain := r.run(model{}, stopsAtTool, "--live", "--update", "--focus", "/chain")[0]
			if fails {
				r.Expect(chain).To(harness.BreakRule("expectation"))
			} else {
				r.Expect(chain).To(harness.Pass())
			}
		})
	}
}
