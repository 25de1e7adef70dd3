package openapi

import _ "embed" // for Handoffs

// Handoffs is the text of handoffs.yaml: the schemas that a contract's preset brings.
//
//go:embed handoffs.yaml
var Handoffs string
