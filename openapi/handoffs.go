package openapi

import "embed"

// Handoffs holds handoffs.yaml: the schemas that a contract's preset brings.
//
//go:embed handoffs.yaml
var Handoffs embed.FS
