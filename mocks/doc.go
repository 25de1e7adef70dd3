// Package mocks turns an OpenAPI description into a stateful API.
//
// Nothing is written for any one API. Collections, ids, envelopes, filters and pages are inferred from
// the description, so a record that was created can be read back, and an id that names nothing gets 404.
//
// [Load] reads a description once. [API.Seed] checks the starting records, and [Seed.New] gives a
// [Mock] with state of its own, at no cost in their number. In a plain Go test, [Start] does all three.
package mocks

// A map of the package, for those who change it.
//
// Inference happens once for each description. A collection is one step of its paths, a recordSchema says what that
// collection's records look like, and a plan says how one operation is answered.
//
// Each call is an exchange, which passes through these stages:
//
//	handler         routes and decodes an HTTP request or an MCP tool call
//	handler.admit   checks the credential, the scopes and the request's validity
//	Mock.process    takes the lock, applies stubs and idempotency keys, and journals the call
//	location        finds the records that the path names
//	referenceCheck  finds those that a write's arguments name
//	reader, writer  read or change the store; an action is a write that is read from its name
//	jobStarter      makes a write that runs in the background pollable
//	presenter       puts the records into the response's shape
//
// A stage that cannot go on returns a refusal, which becomes an error response in the description's form.
