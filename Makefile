# Needs only Go and make. `make help` lists the targets.

GO ?= go
BENCH ?= .
REPEAT ?= 5
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)

.PHONY: build demo test test-frameworks test-live update bench lint dist clean help

# The A2A SDK links gRPC, whose tracing links templates, which keep the linker from dropping unused code.
build: ## Build bin/baton, and the reference agents beside it
	CGO_ENABLED=0 $(GO) build -tags grpcnotrace -o bin/ ./harness/cmd/baton ./specialists/cmd/...

demo: build ## Run the scenarios, then show a flawed agent and a real model being caught
	@ci/demo

test: build ## Run the tests of every Go module, with the race detector where it works
	@GO='$(GO)' ci/test

test-frameworks: ## Install the agent frameworks, and run the example apps on them
	@GO='$(GO)' ci/frameworks

test-live: build ## Run the real-model project at OPENAI_BASE_URL; MODEL=NAME picks the model
	bin/baton test --config specialists/llm/local/baton.yaml --live --repeat '$(REPEAT)' $(if $(MODEL),--model '$(MODEL)')

update: build ## Record the goldens again, and write the generated docs
	bin/baton test --update
	bin/baton test --update --config specialists/patterns/baton.yaml
	bin/baton test --update --config specialists/llm/baton.yaml
	$(GO) test ./harness/cmd/baton -run TestGeneratedPages -update

bench: build ## Time Baton beside the bare limit; BENCH=REGEX picks some
	CGO_ENABLED=0 $(GO) build -o bin/ ./ci/bench/bare
	$(GO) test -p 1 -run '^$$' -bench '$(BENCH)' -timeout 30m ./ci/bench ./harness/relay ./openapi

lint: ## Run golangci-lint, installing it into .tools/ if need be
	@ci/lint

dist: ## Build archives for Linux, macOS and Windows into dist/
	@ci/dist '$(VERSION)'

clean: ## Remove what the other targets built
	rm -rf bin dist

help: ## List the targets
	@awk -F':.*## ' '/^[a-z-]+:.*## /{printf "%-16s %s\n", $$1, $$2}' Makefile
