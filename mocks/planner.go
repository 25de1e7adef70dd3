package mocks

import (
	"net/http"
	"strings"

	"example.com/baton/internal/naming"
	"example.com/baton/internal/value"
	"example.com/baton/mocks/internal/shape"
)

// A planner infers the parts of a plan that depend on what the operation means.
type planner struct{ *plan }

// infer fills in the plan. Each stage reads what the earlier ones have set.
func (p planner) infer() {
	p.followPath()
	p.kind = p.classify()
	if p.kind == kindAction {
		p.aimAction()
	}
	p.placeRecords()
	if p.kind == kindCreate || p.kind == kindUpdate || p.kind == kindSet {
		p.initial = p.initialFields()
	}
	if p.write && p.endpoint.parent != nil {
		p.link = inferLink(p.endpoint, p.target)
	}
	if p.kind == kindList || p.kind == kindFind {
		p.query = planQuery(p.plan)
	}
	p.planResponse()
}

// planResponse infers what a response holds besides its records.
func (p planner) planResponse() {
	p.successFields = successFieldsOf(p.success)
	if !p.write {
		return
	}
	p.job = planJob(p.plan)
	if p.kind == kindCreate && p.target.param != "" && p.endpoint.param != "" {
		showsID := p.success.media != "" && !p.outputsParent && p.target.idKeysIn(p.output.shape) != nil
		p.setsLocation = !showsID || naming.Pick(p.success.headers, "Location") != ""
	}
}

// withResponse returns a plan that does the same, and answers in another media type. It returns nil for a type that
// the mock cannot write: a structure in a notation other than JSON, or a list with no place for its records.
func (p planner) withResponse(success response) *plan {
	other := planner{new(*p.plan)}
	other.success = success
	if !isJSON(success.media) {
		if success.shape.Is("object") || success.shape.Is("array") {
			return nil
		}
		other.outputsFile = true
		return other.plan
	}
	other.outputsParent, other.receipts = false, nil
	other.placeRecords()
	other.planResponse()
	if other.kind == kindList && !other.output.found {
		return nil
	}
	return other.plan
}

// followPath finds the collections that the path passes through, and the one at its end.
func (p planner) followPath() {
	steps := stepsOf(p.op.Path)
	for i, s := range steps {
		p.endpoint = p.api.collections.byKey[s.key]
		switch {
		case s.params == nil || p.endpoint.isSearch():
			// The parameter of /invoices/search/{text} is a filter, and names no record.
		case i == len(steps)-1:
			p.idParam = s.idParam()
		default:
			p.ancestors = append(p.ancestors, ancestor{p.endpoint, s.idParam()})
		}
	}
	p.target = p.endpoint.home()
}

func (p planner) classify() kind {
	c, method := p.endpoint, p.op.Method
	switch {
	case p.idParam != "" && !p.write:
		return kindGet
	case p.idParam != "" && method == http.MethodDelete:
		return kindDelete
	case p.idParam != "":
		return kindUpdate
	case !p.write && p.listSlot().found:
		return kindList
	case !p.write:
		return kindFind
	case !c.holdsRecords():
		return kindAction
	}
	isSingleton := !c.isPlural() && c.ops[http.MethodGet] != nil && !slotFinder{c}.ownList().found
	switch {
	case isSingleton && method == http.MethodDelete:
		return kindDelete
	case isSingleton:
		return kindSet
	case method == http.MethodPost:
		return kindCreate
	}
	return kindAction
}

func (p planner) listSlot() slot {
	if list := (slotFinder{p.endpoint}).list(p.success.shape); list.found && !p.endpoint.isSearch() {
		return list
	}
	return slotFinder{p.target}.list(p.success.shape)
}

// aimAction finds the collection that an action works on. One that answers with a record of another
// collection, as POST /charges/{id}/refund may, creates that record.
func (p planner) aimAction() {
	c := p.endpoint
	// In /servers/{id}/actions/reboot, the step before the verb only groups the server's actions.
	isGrouped := c.above != nil && c.above.noun == "action" && c.parent != nil
	switch {
	case c.holdsRecords():
		return
	case c.above != nil && c.above.holdsRecords() && !isGrouped:
		p.target = c.above.home()
		if p.op.Method == http.MethodPost && p.target.param != "" && naming.IsCreateStep(c.word) {
			p.kind = kindCreate
		}
		return
	case c.parent == nil:
		return
	}
	p.target = c.parent.home()
	p.actsOnParent = true
	if p.op.Method != http.MethodPost || p.answersWith(p.target) {
		return
	}
	for _, other := range p.api.collections.byNoun[c.noun] {
		if p.answersWith(other.home()) {
			p.kind, p.target = kindCreate, other.home()
			return
		}
	}
	if p.success.status == http.StatusCreated && c.schema().id != "" {
		p.kind, p.target = kindCreate, c
	}
}

// answersWith reports whether the response holds a record of c.
func (p planner) answersWith(c *collection) bool {
	output, record := slotFinder{c}.record(p.success.shape).shape, c.schema().record
	if len(output.Names()) == 0 || len(record.Names()) == 0 {
		return false
	}
	return isComponent(record, output.Name) || hasID(c, output) && alike(output, record) && len(output.Names()) > 2
}

// placeRecords finds where the request and the response hold their records.
func (p planner) placeRecords() {
	find := slotFinder{p.target}
	p.input = find.input(p.body, p.target.schema().record)
	p.chosenKey = chosenKeyIn(p.target, p.input.shape)
	p.outputsRecord = p.answersWith(p.target)
	if p.kind == kindList {
		p.output = p.listSlot()
		return
	}
	p.output = find.record(p.success.shape)
	if !p.write || p.kind == kindAction {
		return
	}
	if len(p.ancestors) > 0 && p.target != p.endpoint.parent.home() {
		parent := slotFinder{p.endpoint.parent.home()}.record(p.success.shape)
		if describesParent(p.endpoint, parent.shape) && (p.output.shape == parent.shape || !p.output.found) {
			p.output, p.outputsParent = parent, true
			return
		}
	}
	if p.kind == kindCreate {
		p.output = p.createdSlot()
	}
	if p.kind == kindCreate && !p.plain {
		p.receipts = findReceipts(p.plan)
	}
}

// createdSlot returns the place of a new record in the response, which may be better than the usual one.
func (p planner) createdSlot() slot {
	c, shown := p.target, p.output.shape
	if p.showsRecordFields() || !p.plain && shown.Field(c.schema().key) != nil {
		return p.output
	}
	if created := findCreated(p.plan); created.found && c.idKeysIn(shown) == nil {
		return created
	}
	if p.plain {
		return p.output
	}
	for _, name := range (slotFinder{c}).payloadFields(shown) { // An envelope may have an id of its own.
		if inner := shown.Field(name); len(p.output.keys) == 0 && hasID(c, inner) && alike(inner, c.schema().record) {
			return slot{shape: inner}.under(name)
		}
	}
	return p.output
}

// showsRecordFields reports whether the place that was found in the response is a record, although one with no id.
func (p planner) showsRecordFields() bool {
	return len(p.output.shape.Names()) > 0 && alike(p.output.shape, p.target.schema().record)
}

// initialFields gives a new record the optional fields that a real server would set: a status, the
// time of its creation, and the request's defaults.
func (p planner) initialFields() map[string]any {
	record, initial := p.target.schema().record, map[string]any{}
	for _, name := range record.Names() {
		field, sent := record.Field(name), p.input.shape.Field(name)
		switch {
		case sent != nil && sent.Default != nil && field.Accepts(sent.Default):
			initial[name] = sent.Default
		case naming.RecordFields.CreatedTime.HasName(name), name == statusField(record):
			initial[name] = shape.Filler{Plain: p.plain}.Make(field, name)
		}
	}
	return initial
}

// successFieldsOf returns the fields by which a response says that all went well. Filler would say false or 0.
func successFieldsOf(r response) map[string]any {
	fields := map[string]any{}
	for _, name := range r.shape.Names() {
		switch field := r.shape.Field(name); {
		case naming.EnvelopeFields.Success.HasName(name) && field.Is("boolean"):
			fields[name] = true
		case naming.EnvelopeFields.StatusCode.HasName(name) && field.Is("integer"):
			fields[name] = number(r.status)
		case naming.Squash(name) == "status" && field.Is("string"):
			fields[name] = bestOption(field, []string{"success", "ok"}, "ok")
		}
	}
	return fields
}

// bestOption returns the value of an enum that holds the earliest of some words, else its first value.
// Where s has no enum, it returns fallback.
func bestOption(s *shape.Shape, words []string, fallback string) any {
	options := s.Options()
	if len(options) == 0 {
		return fallback
	}
	for _, word := range words {
		for _, option := range options {
			if strings.Contains(naming.Squash(value.Text(option)), word) {
				return option
			}
		}
	}
	return options[0]
}

// optionNamed returns the value of an enum that spells the earliest of some squashed words, or nil.
func optionNamed(s *shape.Shape, words ...string) any {
	for _, word := range words {
		for _, option := range s.Options() {
			if naming.Squash(value.Text(option)) == word {
				return option
			}
		}
	}
	return nil
}
