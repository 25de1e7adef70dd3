package mocks

import (
	"cmp"
	"maps"
	"mime"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"example.com/baton/harness/trace"
)

// A variant is how an operation is answered in one of several media types that it declares.
type variant struct {
	media string // as declared
	plan  *plan  // nil if the mock cannot write this type
}

// planVariants returns a variant for each media type of the operation's response, the default one first.
func planVariants(p *plan) []variant {
	variants := []variant{{p.success.media, p}}
	for _, media := range slices.Sorted(maps.Keys(p.success.content)) {
		if success := p.api.contents.inMedia(p.success, media); success.media != p.success.media {
			variants = append(variants, variant{success.media, planner{p}.withResponse(success)})
		}
	}
	return variants
}

// negotiate returns the plan that answers in the media type which an Accept header likes best. If the header accepts
// none of those declared, the default one serves, as it does on most servers.
func negotiate(p *plan, accept []string) (*plan, *refusal) {
	if p.variants == nil || accept == nil {
		return p, nil
	}
	var best *plan
	var bestQuality float64
	var unwritable string
	for _, v := range p.variants() {
		switch quality := qualityOf(v.media, accept); {
		case quality > 0 && v.plan == nil:
			unwritable = v.media
		case quality > bestQuality:
			best, bestQuality = v.plan, quality
		}
	}
	if best == nil && unwritable != "" {
		return p, &refusal{
			status: http.StatusNotAcceptable, fault: trace.Unserved,
			message: "The mock cannot write a response as " + unwritable + ". Accept " + p.success.media + " too.",
		}
	}
	return cmp.Or(best, p), nil
}

// qualityOf returns how much an Accept header likes a media type, from 0 to 1. Its most specific range decides
// (RFC 9110, section 12.5.1).
func qualityOf(media string, accept []string) (quality float64) {
	name, params, _ := mime.ParseMediaType(media)
	mainType, _, _ := strings.Cut(name, "/")
	ranges, highest := []string{"*/*", mainType + "/*", name}, -1
	for written := range strings.SplitSeq(strings.Join(accept, ","), ",") {
		wanted, wantedParams, _ := mime.ParseMediaType(written)
		specificity := slices.Index(ranges, wanted)
		for key, declared := range params {
			if v, given := wantedParams[key]; given && !strings.EqualFold(v, declared) {
				specificity = -1 // As version=2 is for a type that is declared with version=1.
			}
		}
		if specificity > highest {
			highest = specificity
			quality, _ = strconv.ParseFloat(cmp.Or(wantedParams["q"], "1"), 64)
		}
	}
	return quality
}
