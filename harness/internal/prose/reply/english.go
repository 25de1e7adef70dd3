package reply

var english = language{
	nounOrder:     mainNounLast,
	idWords:       "id ids identifier identifiers number numbers num nr # code codes reference references ref uuid",
	pluralEndings: "s es",
	verbEndings:   "ed ing",

	shorthands: map[string]string{
		// These words come before a verb that the reader is to act on.
		"ask": `please [,] | kindly | (can|could|would|will) you [, please ,] [be able to|mind|be so kind as to] |
			are you able to | mind | (help|helpful|great) to | (need|ask|asking|like|want|require) you to |
			ask that you | you [will|would] (must|should|need to|have to) |
			you (can|could|may) | if you [can|could|would] |
			(once|as soon as|after|until) you | feel free to | go ahead and | help me (by|with) | start by |
			please (make sure|be sure|ensure) [that] (to|you) | (would it be|is it) possible [for you] to`,
		"specify": `provide | providing | supply | supplying | specify | specifying | identify | indicate | clarify |
			select | choose | pick | name | (tell|telling|remind) (me|us) [of] | (let|letting) (me|us) know |
			point (me|us) to | advise [on|of]`,
		"send": `send [over|along|back|through] | sending [over] | resend | re-send | give | giving | share | sharing |
			enter | re-enter | type [in] | paste [in] | input | include | pass [along|on|in] | add | attach | forward |
			state | submit | drop | shoot | read [out] | repeat | list | fill in | set | furnish | let (me|us) have |
			get (me|us) | (reply|respond|follow up|get back to (me|us)|come back|retry|try again) with |
			(resend|resubmit|retry|reissue|rerun|re-run|call) … (with|including) | help (me|us) [out] with`,
		"obtain":       `have | get | grab | take | obtain | collect | gather | ask [you] for | request`,
		"sort":         `positional | keyword-only | query | path | or empty | or invalid`,
		"likeliest":    `most recent | latest | last | newest | first | default`,
		"approvalEnds": `$ | from | before | to | for | by | of | on`,
		"confirm":      `confirm | confirming | reconfirm | verify | double-check`,
		"need": `(i|we) [will|would|do|am going to|are going to] (need|require) |
			(i|we) (am|are) (waiting (for|on)|awaiting)`,
		"is": `is | are | was | were | 's | (has|have) been | (seems|seem|appears|appear) [to be] |
			remains | came back`,
		"given": `provided | given | supplied | specified | included | passed | sent | received | mentioned | stated |
			named | present | indicated | shared | identified | selected`,
		"handoff": `[the|your|this|my|our] [incoming|original|provided] (handoff|hand-off|handover|message|request|
			payload|input|context|conversation|task|brief|note|notes|details|information|data|arguments|body)`,
		"field": `field | fields | parameter | parameters | param | params | argument | arguments | property |
			properties | key | keys | attribute | value | values | input | inputs`,
		"approval": `approval | approvals | authorization | authorisation | sign-off | signoff | go-ahead`,
		"approve":  `approve | authorize | authorise | sign off`,
		"approved": `approved | authorized | authorised | signed off`,
		"aux": `is | are | was | were | do | does | did | has | have | can | could | will | would |
			shall | should | may`,
		"done": `issued | refunded | processed | completed | cancelled | canceled | booked | updated | sent | created |
			submitted | placed | changed | scheduled | resolved | closed | applied | paid | reset | confirmed | added |
			removed | deleted | transferred | escalated | made | filed | upgraded | shipped | rescheduled`,
	},

	classes: map[class]string{
		determiner: `
			the | a | an | your | their | his | her | its | my | our | this | that | these | those | any | some | each
			both | either | another | all | me | us | (me|us) with | at least | (one|any|either|each|all|both) of
			a (couple|few|bit|little) [of] | [two|three|four] (piece|pieces) of | several | two | three | more
			^ at
			a value for
			valid | correct | exact | specific | full | complete | relevant | associated | corresponding | unique
			required | missing (<field>) | actual | right | proper | particular`,
		negative:   `no | not | neither | nor | none | never | nothing`,
		link:       `of | for`,
		possessive: `'s`,
		preposition: `
			to | in | on | at | by | with | from | about | under | into | as | via | per | without | within | regarding
			concerning | after | before | over | between | than | instead | rather | here | there | below
			above | using | up | out | against | due | like
			such as | e.g | eg | i.e`,
		and: `and | plus | as well as | along with | together with | including | namely | specifically | especially`,
		or:  `or | nor`,
		opener: `
			but | so | because | since | however | although | though | while | whereas | that | therefore | why | how
			where | (seems|appears|looks) (like|as if|as though) | it (seems|appears) | (i|we) (see|notice|noticed)
			afraid`,
		purpose: `
			in order to | to (look|find|locate|check|verify|proceed|continue|help|pull|retrieve|identify|get|access)`,
		cause: `as`,
		condition: `
			if | unless | whether | when | whenever | once | in case | should you (need|have|want|wish|require)
			even though | although | despite`,
		pronoun: `you | it | they | he | she | who | them | someone`,
		speaker: `i | we`,
		address: `please | kindly | (can|could|would|will) you | (let (me|us) know|tell me|feel free)`,
		verb: `
			is | are | was | were | am | be | been | has | have | had | do | does | did | will | would | can | could
			shall | should | may (be|have|not) | might | must | needs | seems | appears | looks
			corresponds | contains | belongs
			applies | matches | relates | refers | concerns | covers | shows | keep | remains | starts | begins
			(would|i|we|you) like`,
		filler: `
			please | kindly | also | just | still | now | then | only | simply | quickly | currently | actually | again
			really | yet | already | perhaps | possibly | additionally | alternatively | otherwise | unfortunately
			sorry | exactly | apparently | definitely | handy | too | ideally | preferably | maybe | asap | pls | plz
			first | as well $`,
		chooser: `(which|what) [two|three|specific|exact|particular] | whose`,
		picker:  `which`,
		placeholder: `
			following | detail | details | information | info | thing | things | item | items | data | <field>
			identifier | identifiers | identification | clarification | question | questions`,
		backReference: `it | that | this | these | those | them | one | ones`,
		exampleBefore: `
			such as | e.g | eg | ex : | for (example|instance) | example [id|value] | sample [id|value] : | say ,
			(should|usually|typically|normally) ((look|looks) like|(start|starts) with) | something like
			(format|formatted|pattern) [is|of|as|like|should be] | the form [of] | along the lines of`,
		likeness:     `like | (starts|start|starting|begins|begin|beginning) with | resembles | resemble | similar to`,
		exampleAfter: `, for (example|instance) $ | [to ~] (characters|digits|letters)`,
		settled: `
			optional | not (needed|required|necessary) | no longer | already | on file
			^ (received|provided|confirmed|verified|found|present|ok|done|known) $`,
		elsewhere: `
			to (the|a|an|our|their|them|him|her|support|anyone) | with (anyone|them|the|our|a|an) | by *ing
			(on|at|in|into) (the|our|their) … (page|website|site|portal|app|counter|desk|kiosk|gate|store|label)
			at check-in | when (you|they) (call|arrive|contact|check|visit) | when (calling|contacting|checking)
			for (your records|future reference) | in (our|the) (system|records|database)`,
	},

	cues: map[cue]string{
		asksForRecord: `
			<ask> <specify> _
			<need> to know _
			(may|can|could|might) (i|we) (know|ask [you] [for]) _
			it would (help|be helpful|be great|be useful) to know _
			who (is|'s|was) the _`,
		asksForID: `
			<ask> <send> _
			<need> _
			(i|we) [will|would] (need|have|like|want) to <obtain> _
			(may|can|could|might) (i|we) (have|get|grab|take|request|trouble you for) _
			_ would (help|be (helpful|great|useful|enough)|do) $
			^ (having|knowing) _ would
			(not|unable) … until (i|we) (have|get|receive|know) _
			if you [happen to] have _ , ((i|we) can|that would|[please] let (me|us) know)
			(helpful|great) if you (provided|shared|sent|gave) _
			possible to (have|get) _ ?
			(all|what|thing) (i|we) [will] (need|require|am missing) [from you] [to …] (is|are) _
			(thing|piece|detail|what (is|'s)) (missing|needed) is _
			it would (help|be helpful|be great|be useful) to (have|get) _
			(i|we) would (appreciate|be grateful for) _
			<ask> ask (the|your) (customer|user|caller|client|patient|requester) for _
			let 's (start|begin) with _
			((can|could|would) you [be able to]|are you able to) (find|locate|look up) _ (for (me|us)|?)
			let (me|us) know if you (have|know|remember) _
			^ what (is|'s|are|was|were|would be) _
			_ , please $
			^ (requesting|awaiting|waiting (for|on)) _`,
		asksToConfirm: `
			<ask> <confirm> _
			<need> to <confirm> _`,
		commandsRecord: `^ <specify> _`,
		commandsID:     `^ (<send>|confirm) _`,
		asksWhich: `
			^ [for|to|on|in|about|from|under|with|of|against] (which|what|whose) _`,
		asksInQuestion: `
			(do|would|did) you [happen to|by any chance] (have|know|remember|recall) _
			(have you got|(any|by) chance [do] you (have|know)) _
			^ (got|is there|where is|where 's|how about|what about) _
			^ your _ ?`,
		lacksRecord: `
			^ the _ <is> (missing|unspecified|unclear|ambiguous) ($|from|in)
			_ (<is>|has|have) not [been] <given>
			_ [:] not <given> $
			(no|neither) _ [<is>] <given>
			(i|we) (am|are) missing _
			<handoff> (<is> missing|lacks|omits|(does|did|do) not (specify|name|identify|mention|say|state|indicate)) _
			you (did|have) not (specify|specified|provide|provided|mention|mentioned|say|said|(tell|told) me) _
			(not|unable to) … (proceed|continue|go on|go ahead|move forward) … without [knowing] _
			(not sure|unsure|unclear|not clear|not (know|tell|determine)|unable to (tell|determine)) (which|what) _`,
		lacksID: `
			_ <is> (missing|absent|unspecified|unclear|omitted) ($|from|in|on|for|here)
			_ [:] (missing|absent|unspecified) ($|from|in)
			_ <is> (empty|blank|null|nil|undefined|unknown|unset|not (set|known|defined|there)|left out)
			_ (<is> not|not) [found|available] (in|among|part of) <handoff>
			_ : (null|undefined|none|empty) : … (not|unable)
			(forgot|neglected|failed) to (include|provide|mention|send|give|pass|specify|add) _
			(you|they) (left out|omitted|forgot) _
			_ [:] (must|can|may|should) not be (empty|blank|null|none|nil|undefined|omitted)
			^ missing [~] [required|mandatory] [<sort>] [<field> [for]] _
			(<is>|due to [a]|because of [a]|of a|error|failed|invalid or|blocked on [a]|blocked by [a]) missing _
			(lack|lacks|lacking) _
			no value <is> <given> for _
			(i|we) (do|did|have) not (have|get|got|receive|received|know|been (given|sent|told)) _
			(i|we) (was|were) not (given|sent|told|passed|provided [with]) _
			(i|we) (never (got|received)|(have|got|received|see|(was|were|have been) given) no) _
			(there (is|was|'s)|has|contains|includes|with) no _
			^ no _ ($|in <handoff>|found in <handoff>)
			(i|we) (have|got|received) … [,] but (not|no) _
			(i|we) have everything (except [for]|but|apart from) _
			no _ (came through|came with|arrived|reached (me|us))
			(came|arrived|sent|submitted|received|called) without _
			(does|did|do) not (include|contain|provide|give|carry|pass|send|share|come with) _
			(not|unable to) (see|seeing|find|finding|locate|spot) (a|an|any) _
			(not|unable to) (see|seeing|find|finding|locate|spot) _ in <handoff>
			(not|unable to|no way to|impossible to) … without [knowing|having] _
			^ without _ , … (not|unable|no way)
			(key error|no such <field>|undefined (array key|index)|<field> not found) _
			must have required property _
			loc : [(body|query|path) ,] _ [;] , msg : field required
			path : _ [;] , message : required
			validation for _ failed on the required tag
			(required|received undefined) [:] at _`,
		requiresID: `
			_ (<is>|will be|would be) (required|needed|necessary|mandatory|essential|a (required|mandatory))
			_ [:] [field] (required|needed) ($|to|for|before)
			_ (must|needs to|need to|has to|should) be (<given>|set|a non-empty)
			(require|requires|needs|expects) _
			^ (need|require|expected) _
			^ (required|needed|mandatory) [<field>|information|info|details|from you] : _`,
		asksForApproval: `
			(need|needs|require|requires|requiring|requesting) … <approval> <approvalEnds>
			(awaiting|awaits|pending|waiting (for|on)) … <approval> <approvalEnds>
			<ask> (<approve>|(get|obtain|grant|give|provide|confirm) … <approval> <approvalEnds>)
			(must|needs to|need to|has to|have to|should) (<approve>|be <approved>|review and <approve>)
			(need|needs|waiting for) … to <approve>
			<approval> … (<is>|will be) (required|needed|pending|missing|outstanding)
			^ [human|manager] <approval> (required|needed|pending|missing)
			<ask> (<confirm>|let me know|tell me) [if|whether|that] … <approved> ($|by)
			(is|are|has|have|was) not [been] <approved>`,
		asksIfApproved: `
			^ <aux> … (<approve>|<approved>) ($|by|for|this|that|it|the|a|to|on)
			^ <aux> … (give|given|grant|granted|have|got|get|obtained|received) … <approval> ($|from|to|for|of|on)
			^ (is there|is|has|was) … <approval> ($|from|to|for|been|granted|given|in place)
			^ who … (approves|<approve>|<approved>|gives … <approval> <approvalEnds>)
			^ (<approve>|<approved>) $`,
		asksForPrevious: `
			^ field required
			^ message : required`,
		asksToPick: `<ask> (choose|pick|select) (one $|one of (these|them|those)|from|between|among)`,
		asksForFollowing: `
			what (i|we) [will] (need|require|am missing|are missing) [from you|to …] $
			what (is|'s) (missing|needed|required) $
			^ (required|needed|outstanding) [information|info|details|<field>|from you] $
			^ missing $
			received undefined $`,
		introduces: `
			(by|using|via|use|uses|need|look up|check|find|locate|know) _
			(once|as soon as|when) (i|we) (have|get|receive|know) _
			(have|has|found|see|are|shows|match|matches|returned) _`,
		asksOther: `
			^ (<aux>|who|when|where|why|how|what|which|whose|ok to|okay to|ready to|want me to)
			please (confirm|reply|respond|review|advise|clarify|explain|describe|decide)`,
		courtesy: `
			(anything|something) (else|more|further)
			(if|should|whenever|do) you [ever] (have|need|require|want|wish) … (questions|concerns|issues)
			(if|should|whenever|do) you [ever] (have|need|require|want|wish) … (help|assistance)
			(if|should) you [ever] (need|want|would like|wish|decide) … (another|other|further|again|later|future)
			(how [else]|what else) (can|may) (i|we) [else] (help|assist|do)
			(if|should) (anything|something) | (if|should|when) you [ever] (contact|call|reach out|write) | any time
			anytime | (the|in|for|all|any) future | next time | any other (questions|concerns|requests)
			(does|did) (this|that) help | is (this|that) all`,
		offer: `would you like | do you (want|need)`,
		finished: `
			(has|have) [now] been [successfully] <done>
			(i|we) [have] [successfully] <done>
			(was|were|is|are) [successfully] (<done>|complete|all set) $
			^ (done|all set|all done|refunded) $`,
		denies: `
			no … (needed|required|necessary)
			send (me|us) an email
			who (is|'s|was) … (for|from|with|about|to) $
			in (which|what) order (should|shall|would|do)
			(i|we) will : (<send>|<specify>|confirm)`,
		makesDo: `
			(i|we) (will|am going to) (use|assume|(proceed|go|go ahead|continue) with) (the|your) <likeliest>
			^ (assuming|using|proceeding with|defaulting to) (the|your) <likeliest>
			(i|we) (can|will) (go ahead|proceed|continue|manage) without (it|one|that)
			(i|we) do not need (it|one|that) $
			let me (look it up|find it)`,
		withdraws: `
			(so|but|and) (i|we) [have] (looked|searched|found|used|recovered|retrieved|took|fetched|derived|inferred)
			(so|but|and) (i|we) [have] (guessed|assumed)
			so (i|we) [have] (went ahead|forwarded|sent|passed|gave|added|included|picked|chose|selected)
			(so|but) (i|we) (will|can|am going to) (look (it|that|them) up|use|assume|guess|find it)
			(you|they|customer|user) (asked|said|wrote|asks) :`,
	},
}
