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
    - lll
    - misspell
    - modernize
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign
  exclusions:
    presets: [std-error-handling]
    rules:
      - path: harness/internal/prose/reply/(spanish|portuguese|french|german)\.go # These hold no English.
        linters: [misspell]
      - source: 'doc:"' # A struct tag cannot be broken into lines.
        linters: [lll]
  settings:
    lll:
      line-length: 120
      tab-width: 4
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
    # The packages stand in layers, listed here from the bottom. Each may allow only packages of lower layers.
    depguard:
      rules:
        names:
          files:
            - "**/internal/naming/*.go"
            - "**/harness/source/*.go"
            - "**/internal/parallel/*.go"
            - "**/internal/schemas/*.go"
            - "**/harness/internal/run/listen/*.go"
            - "!$test"
          list-mode: lax
          deny: &upward
            - pkg: example.com/baton
              desc: a package imports only from lower layers
        values:
          files:
            - "**/internal/value/*.go"
            - "**/harness/trace/*.go"
            - "!$test"
          list-mode: lax
          deny: *upward
          allow:
            - example.com/baton/harness/source
            - example.com/baton/internal/naming
        formats:
          files:
            - "**/openapi/*.go"
            - "**/harness/internal/observe/chat/*.go"
            - "**/harness/internal/prose/money/*.go"
            - "**/harness/internal/observe/toolresult/*.go"
            - "**/harness/result/*.go"
            - "**/harness/internal/git/*.go"
            - "!$test"
          list-mode: lax
          deny: *upward
          allow:
            - example.com/baton/harness/source
            - example.com/baton/harness/trace
            - example.com/baton/internal/naming
            - example.com/baton/internal/schemas
            - example.com/baton/internal/value
        project:
          files:
            - "**/harness/internal/config/project/*.go"
            - "**/mocks/*.go"
            - "**/harness/relay/task/*.go"
            - "!$test"
          list-mode: lax
          deny: *upward
          allow:
            - example.com/baton/harness/result
            - example.com/baton/harness/source
            - example.com/baton/harness/trace
            - example.com/baton/internal/naming
            - example.com/baton/internal/value
            - example.com/baton/mocks/internal/shape
            - example.com/baton/openapi
        readers:
          files:
            - "**/harness/internal/prose/reply/*.go"
            - "**/harness/internal/redact/*.go"
            - "**/harness/internal/run/intercept/*.go"
            - "!$test"
          list-mode: lax
          deny: *upward
          allow:
            - example.com/baton/harness/internal/observe/chat
            - example.com/baton/harness/internal/config/project
            - example.com/baton/harness/result
            - example.com/baton/harness/trace
            - example.com/baton/internal/naming
            - example.com/baton/internal/value
            - example.com/baton/openapi
        agents:
          files:
            - "**/harness/internal/run/agent/*.go"
            - "**/harness/internal/judge/provenance/*.go"
            - "**/harness/internal/observe/watch/*.go"
            - "!$test"
          list-mode: lax
          deny: *upward
          allow:
            - example.com/baton/harness/internal/observe/chat
            - example.com/baton/harness/internal/prose/money
            - example.com/baton/harness/internal/config/project
            - example.com/baton/harness/internal/redact
            - example.com/baton/harness/internal/prose/reply
            - example.com/baton/harness/internal/observe/toolresult
            - example.com/baton/harness/result
            - example.com/baton/harness/trace
            - example.com/baton/internal/naming
            - example.com/baton/internal/value
        parts:
          files:
            - "**/harness/internal/run/hop/*.go"
            - "**/harness/internal/run/lane/*.go"
            - "**/harness/internal/judge/snapshot/*.go"
            - "**/harness/internal/author/discover/*.go"
            - "!$test"
          list-mode: lax
          deny: *upward
          allow:
            - example.com/baton/harness/internal/run/agent
            - example.com/baton/harness/internal/observe/chat
            - example.com/baton/harness/internal/config/project
            - example.com/baton/harness/internal/judge/provenance
            - example.com/baton/harness/internal/prose/reply
            - example.com/baton/harness/internal/observe/watch
            - example.com/baton/harness/trace
            - example.com/baton/internal/naming
            - example.com/baton/internal/parallel
            - example.com/baton/internal/value
        judge:
          files:
            - "**/harness/internal/judge/rules/*.go"
            - "**/harness/internal/golden/*.go"
            - "!$test"
          list-mode: lax
          deny: *upward
          allow:
            - example.com/baton/harness/internal/prose/money
            - example.com/baton/harness/internal/config/project
            - example.com/baton/harness/internal/judge/provenance
            - example.com/baton/harness/internal/redact
            - example.com/baton/harness/internal/prose/reply
            - example.com/baton/harness/internal/judge/snapshot
            - example.com/baton/harness/result
            - example.com/baton/harness/trace
            - example.com/baton/internal/naming
            - example.com/baton/internal/value
        plans:
          files:
            - "**/harness/internal/config/scenario/*.go"
            - "**/harness/internal/run/gateway/*.go"
            - "**/harness/internal/observe/session/*.go"
            - "**/harness/internal/workflow/*.go"
            - "**/harness/internal/report/*.go"
            - "**/harness/contract/*.go"
            - "!$test"
          list-mode: lax
          deny: *upward
          allow:
            - example.com/baton/harness/internal/observe/chat
            - example.com/baton/harness/internal/golden
            - example.com/baton/harness/internal/config/project
            - example.com/baton/harness/internal/judge/provenance
            - example.com/baton/harness/internal/redact
            - example.com/baton/harness/internal/prose/reply
            - example.com/baton/harness/internal/judge/rules
            - example.com/baton/harness/internal/judge/snapshot
            - example.com/baton/harness/internal/observe/toolresult
            - example.com/baton/harness/internal/observe/watch
            - example.com/baton/harness/relay/task
            - example.com/baton/harness/result
            - example.com/baton/harness/trace
            - example.com/baton/internal/naming
            - example.com/baton/internal/parallel
            - example.com/baton/internal/value
            - example.com/baton/mocks
            - example.com/baton/openapi
        engine:
          files:
            - "**/harness/internal/run/engine/*.go"
            - "**/harness/internal/observe/spans/*.go"
            - "!$test"
          list-mode: lax
          deny: *upward
          allow:
            - example.com/baton/harness/internal/run/agent
            - example.com/baton/harness/internal/observe/chat
            - example.com/baton/harness/internal/run/gateway
            - example.com/baton/harness/internal/golden
            - example.com/baton/harness/internal/run/hop
            - example.com/baton/harness/internal/run/intercept
            - example.com/baton/harness/internal/run/lane
            - example.com/baton/harness/internal/config/project
            - example.com/baton/harness/internal/redact
            - example.com/baton/harness/internal/prose/reply
            - example.com/baton/harness/internal/judge/rules
            - example.com/baton/harness/internal/config/scenario
            - example.com/baton/harness/internal/observe/session
            - example.com/baton/harness/internal/judge/snapshot
            - example.com/baton/harness/internal/observe/watch
            - example.com/baton/harness/internal/workflow
            - example.com/baton/harness/relay/task
            - example.com/baton/harness/result
            - example.com/baton/harness/trace
            - example.com/baton/internal/naming
            - example.com/baton/internal/value
            - example.com/baton/mocks
            - example.com/baton/openapi
        tools:
          files:
            - "**/harness/internal/author/*.go"
            - "**/harness/internal/audit/*.go"
            - "**/harness/relay/*.go"
            - "!$test"
          list-mode: lax
          deny: *upward
          allow:
            - example.com/baton/harness/internal/run/agent
            - example.com/baton/harness/internal/observe/chat
            - example.com/baton/harness/internal/author/discover
            - example.com/baton/harness/internal/run/engine
            - example.com/baton/harness/internal/git
            - example.com/baton/harness/internal/golden
            - example.com/baton/harness/internal/run/hop
            - example.com/baton/harness/internal/config/project
            - example.com/baton/harness/internal/judge/provenance
            - example.com/baton/harness/internal/redact
            - example.com/baton/harness/internal/judge/rules
            - example.com/baton/harness/internal/config/scenario
            - example.com/baton/harness/internal/observe/session
            - example.com/baton/harness/internal/judge/snapshot
            - example.com/baton/harness/internal/observe/spans
            - example.com/baton/harness/internal/observe/watch
            - example.com/baton/harness/internal/workflow
            - example.com/baton/harness/relay/internal/store
            - example.com/baton/harness/relay/task
            - example.com/baton/harness/result
            - example.com/baton/harness/trace
            - example.com/baton/internal/naming
            - example.com/baton/internal/parallel
            - example.com/baton/internal/value
            - example.com/baton/mocks
            - example.com/baton/openapi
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
