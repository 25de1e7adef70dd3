package chat

import (
	"net/http"
	"slices"
	"strings"
)

// azure is Azure OpenAI. It speaks OpenAI's formats, under paths and variables of its own.
var azure = &Provider{
	Name:      "azure",
	Formats:   []*Format{Responses, Completions},
	Hosts:     []string{"*.openai.azure.com", "*.services.ai.azure.com"},
	Endpoints: azureEndpoints,
	Keys: []Key{
		{Variable: "AZURE_OPENAI_AD_TOKEN", Header: "Authorization", Prefix: "Bearer "},
		{Variable: "AZURE_OPENAI_API_KEY", Header: "Api-Key"},
		{Variable: "AZURE_API_KEY", Header: "Api-Key"},
	},
	route:     routeAzure,
	Variables: azureVariables,
	upstream: func(endpoint string, r *http.Request, _ Getenv) (base, path string) {
		// The request has the whole path, although an endpoint is often written with a part of it.
		if at := strings.LastIndex(endpoint+"/", "/openai/"); at > len("https://") {
			endpoint = endpoint[:at]
		}
		return endpoint, cleanPath(r)
	},
}

var azureEndpoints = []string{"AZURE_OPENAI_ENDPOINT", "AZURE_API_BASE"}

// azureVersion is the API version of a client that finds none. No script or recording depends on it.
const azureVersion = "2024-10-21"

func routeAzure(r *http.Request) (Route, bool) {
	rest, isAzure := strings.CutPrefix(cleanPath(r), "/openai/")
	route := routeOpenAI(r)
	if deployment, ok := strings.CutPrefix(rest, "deployments/"); ok {
		route.model, _, _ = strings.Cut(deployment, "/") // The service ignores the model in the body.
	}
	return route, isAzure
}

func usesAzure(s Setup) bool {
	return s.Recorded("azure") || slices.ContainsFunc(azureEndpoints, s.Mentions)
}

func azureVariables(s Setup) []string {
	if !s.mayUse("azure", azureEndpoints...) {
		return nil
	}
	env := assign(s.URL, azureEndpoints...)
	// OpenAI's TypeScript client refuses a key beside a token.
	if !s.Mentions("AZURE_OPENAI_AD_TOKEN") {
		env = append(env, s.placeholders("AZURE_OPENAI_API_KEY", "AZURE_API_KEY")...)
	}
	// OpenAI's Python module refuses to choose when it finds the keys of both providers.
	if !usesAzure(s) && !s.Mentions("OPENAI_API_TYPE") {
		env = append(env, "OPENAI_API_TYPE=openai")
	}
	versions := []string{"OPENAI_API_VERSION", "AZURE_OPENAI_API_VERSION"}
	if !s.Live && !slices.ContainsFunc(versions, s.Mentions) {
		env = append(env, assign(azureVersion, versions...)...)
	}
	return env
}
