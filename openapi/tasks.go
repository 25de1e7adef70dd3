package openapi

import "embed"

// Tasks holds tasks.yaml, which describes the API that a workflow's agents reach their task through.
//
//go:embed tasks.yaml
var Tasks embed.FS
