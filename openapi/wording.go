package openapi

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"example.com/baton/internal/value"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
)

// maxChoices is how many of an enum's values a sentence lists.
const maxChoices = 12

// describe puts one failed keyword into words.
func describe(failure jsonschema.ErrorKind, at []string) []problem {
	fields := func(names []string, text string) (found []problem) {
		for _, name := range names {
			found = append(found, problem{at: append(slices.Clip(at), name), text: text})
		}
		return found
	}
	switch k := failure.(type) {
	case *kind.Required:
		return fields(k.Missing, "is required")
	case *kind.DependentRequired:
		return fields(k.Missing, "is required when "+k.Prop+" is given")
	case *kind.Dependency:
		return fields(k.Missing, "is required when "+k.Prop+" is given")
	case *kind.AdditionalProperties:
		return fields(k.Properties, "is not a known field")
	case *kind.PropertyNames:
		// The library goes on to overwrite this error's location, so only the name can be trusted.
		return []problem{{text: fmt.Sprintf("holds the field name %s, which is not allowed", value.Short(k.Property))}}
	case *kind.Type:
		return []problem{{at: at, types: k.Want}}
	case *kind.Enum:
		return []problem{{at: at, among: k.Want}}
	case *kind.Const:
		return []problem{{at: at, among: []any{k.Want}}}
	}
	return []problem{{at: at, text: requirement(failure)}}
}

// requirement says what a failed keyword asks of a value.
func requirement(failure jsonschema.ErrorKind) string {
	switch k := failure.(type) {
	case *kind.Minimum:
		return compared("at least", k.Want, k.Got)
	case *kind.Maximum:
		return compared("at most", k.Want, k.Got)
	case *kind.ExclusiveMinimum:
		return compared("more than", k.Want, k.Got)
	case *kind.ExclusiveMaximum:
		return compared("less than", k.Want, k.Got)
	case *kind.MultipleOf:
		return compared("a multiple of", k.Want, k.Got)
	case *kind.MinLength:
		return counted("at least", k.Want, "character", k.Got)
	case *kind.MaxLength:
		return counted("at most", k.Want, "character", k.Got)
	case *kind.MinItems:
		return counted("at least", k.Want, "item", k.Got)
	case *kind.MaxItems:
		return counted("at most", k.Want, "item", k.Got)
	case *kind.MinProperties:
		return counted("at least", k.Want, "field", k.Got)
	case *kind.MaxProperties:
		return counted("at most", k.Want, "field", k.Got)
	case *kind.Pattern:
		return fmt.Sprintf("must match the pattern %s, and %s does not", k.Want, value.Short(k.Got))
	case *kind.Format:
		return fmt.Sprintf("must be a valid %s, not %s", k.Want, value.Short(k.Got))
	case *kind.UniqueItems:
		first, second := k.Duplicates[0], k.Duplicates[1]
		return fmt.Sprintf("must not repeat an item, and items %d and %d are the same", first, second)
	case *kind.OneOf:
		return "must fit exactly one of the allowed forms, and fits several"
	case *kind.FalseSchema:
		return "is not allowed"
	case *kind.Not:
		return "has a form that the schema rules out"
	}
	return "breaks the schema's keyword " + strings.Join(failure.KeywordPath(), ".")
}

func compared(relation string, want, got *big.Rat) string {
	return fmt.Sprintf("must be %s %s, not %s", relation, decimal(want), decimal(got))
}

func decimal(n *big.Rat) string {
	digits, _ := n.FloatPrec()
	return n.FloatString(digits)
}

func counted(relation string, want int, noun string, got int) string {
	if want != 1 {
		noun += "s"
	}
	return fmt.Sprintf("must have %s %d %s, not %d", relation, want, noun, got)
}

// predicate returns what follows the name of got, the value at fault.
func (p problem) predicate(got any) string {
	if p.text != "" {
		return p.text
	}
	var choices []string
	for _, name := range p.types {
		choices = append(choices, withArticle(name))
	}
	for _, choice := range p.among[:min(len(p.among), maxChoices)] {
		choices = append(choices, value.Short(choice))
	}
	if more := len(p.among) - maxChoices; more > 0 {
		choices = append(choices, fmt.Sprintf("one of %d more", more))
	}
	return fmt.Sprintf("must be %s, not %s", either(distinct(choices)), value.Short(got))
}

func withArticle(jsonType string) string {
	switch jsonType {
	case "null":
		return jsonType
	case "integer", "object", "array":
		return "an " + jsonType
	}
	return "a " + jsonType
}

// either returns "a, b or c".
func either(choices []string) string {
	last := len(choices) - 1
	if last < 1 {
		return strings.Join(choices, "")
	}
	return strings.Join(choices[:last], ", ") + " or " + choices[last]
}
