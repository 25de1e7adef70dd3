version: "2"

run:
  build-tags: [frameworks]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - misspell
    - modernize
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign
  exclusions:
    presets: [std-error-handling]
  settings:
    revive:
      rules:
        - name: context-as-argument
        - name: error-return
        - name: exported
          arguments: [disable-checks-on-methods, disable-stuttering-check]
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
    # The packages stand in rows, listed here from the bottom. A package imports only from rows below its own.
    depguard:
      rules:
        value:
          files: ["**/internal/value/*.go", "**/harness/internal/listen/*.go", "!$test"]
          list-mode: lax
          deny: &upward
            - pkg: example.com/baton
              desc: a package imports only from the rows below its own
        descriptions:
          files: ["**/openapi/*.go", "**/internal/event/*.go", "!$test"]
          list-mode: lax
          deny: *upward
          allow:
            - example.com/baton/internal/value
        formats:
          files: ["**/harness/internal/project/*.go", "**/harness/internal/chat/*.go", "!$test"]
          list-mode: lax
          deny: *upward
          allow:
            - example.com/baton/internal/value
            - example.com/baton/openapi
            - example.com/baton/internal/event
        parts:
          files: ["**/harness/internal/rules/*.go", "**/harness/internal/agent/*.go", "**/mocks/*.go", "!$test"]
          list-mode: lax
          deny: *upward
          allow:
            - example.com/baton/internal/value
            - example.com/baton/openapi
            - example.com/baton/internal/event
            - example.com/baton/harness/internal/project
            - example.com/baton/harness/internal/chat
            - example.com/baton/mocks/internal
        steps:
          files: ["**/harness/internal/golden/*.go", "**/harness/contract/*.go", "**/harness/internal/hop/*.go", "!$test"]
          list-mode: lax
          deny: *upward
          allow:
            - example.com/baton/internal/value
            - example.com/baton/openapi
            - example.com/baton/internal/event
            - example.com/baton/harness/internal/project
            - example.com/baton/harness/internal/chat
            - example.com/baton/harness/internal/rules
            - example.com/baton/harness/internal/agent
            - example.com/baton/mocks
        services:
          files: ["**/harness/internal/gateway/*.go", "**/harness/internal/watch/*.go", "**/harness/relay/*.go", "!$test"]
          list-mode: lax
          deny: *upward
          allow:
            - example.com/baton/internal/value
            - example.com/baton/openapi
            - example.com/baton/internal/event
            - example.com/baton/harness/internal/project
            - example.com/baton/harness/internal/chat
            - example.com/baton/harness/internal/rules
            - example.com/baton/harness/internal/agent
            - example.com/baton/mocks
            - example.com/baton/harness/internal/golden
            - example.com/baton/harness/contract
            - example.com/baton/harness/internal/hop
            - example.com/baton/harness/relay/internal
        engine:
          files: ["**/harness/internal/engine/*.go", "!$test"]
          list-mode: lax
          deny: *upward
          allow:
            - example.com/baton/internal/value
            - example.com/baton/openapi
            - example.com/baton/internal/event
            - example.com/baton/harness/internal/project
            - example.com/baton/harness/internal/chat
            - example.com/baton/harness/internal/rules
            - example.com/baton/harness/internal/agent
            - example.com/baton/mocks
            - example.com/baton/harness/internal/golden
            - example.com/baton/harness/contract
            - example.com/baton/harness/internal/hop
            - example.com/baton/harness/internal/gateway
            - example.com/baton/harness/internal/watch
            - example.com/baton/harness/relay
        output:
          files: ["**/harness/internal/author/*.go", "**/harness/internal/audit/*.go", "**/harness/internal/report/*.go", "!$test"]
          list-mode: lax
          deny: *upward
          allow:
            - example.com/baton/internal/value
            - example.com/baton/openapi
            - example.com/baton/internal/event
            - example.com/baton/harness/internal/project
            - example.com/baton/harness/internal/chat
            - example.com/baton/harness/internal/rules
            - example.com/baton/harness/internal/agent
            - example.com/baton/mocks
            - example.com/baton/harness/internal/golden
            - example.com/baton/harness/contract
            - example.com/baton/harness/internal/hop
            - example.com/baton/harness/internal/gateway
            - example.com/baton/harness/internal/watch
            - example.com/baton/harness/relay
            - example.com/baton/harness/internal/engine
        front-ends:
          files: ["**/harness/cmd/baton/*.go", "**/harness/*.go", "!$test"]
          list-mode: lax
          deny: *upward
          allow:
            - example.com/baton/internal/value
            - example.com/baton/openapi
            - example.com/baton/internal/event
            - example.com/baton/harness/internal/project
            - example.com/baton/harness/internal/chat
            - example.com/baton/harness/internal/rules
            - example.com/baton/harness/internal/agent
            - example.com/baton/mocks
            - example.com/baton/harness/internal/golden
            - example.com/baton/harness/contract
            - example.com/baton/harness/internal/hop
            - example.com/baton/harness/internal/gateway
            - example.com/baton/harness/internal/watch
            - example.com/baton/harness/relay
            - example.com/baton/harness/internal/engine
            - example.com/baton/harness/internal/author
            - example.com/baton/harness/internal/audit
            - example.com/baton/harness/internal/report
            - example.com/baton/harness/internal/listen
        goldie:
          files: [$all, "!**/harness/internal/golden/*.go", "!$test"]
          deny:
            - pkg: github.com/sebdah/goldie
              desc: goldie defines flags and obeys the environment, so only package golden may import it

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
