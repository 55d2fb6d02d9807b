version: "2"

run:
  timeout: 30m
  build-tags: [browser, helm]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gochecknoinits
    - gocritic
    - misspell
    - modernize
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    # The boundaries of docs/architecture.md.
    depguard:
      rules:
        api:
          files: ["**/api/**", "!$test"]
          deny:
            - { pkg: "github.com/lateen-dev/lateen/internal", desc: "the API types depend on nothing else of ours" }
            - { pkg: "cuelang.org", desc: "the API types know nothing of CUE" }
        engine:
          files: ["**/engine/**", "!$test"]
          deny:
            - { pkg: "cuelang.org", desc: "the engine knows nothing of CUE" }
            - { pkg: "k8s.io/client-go", desc: "the engine knows nothing of clients" }
            - { pkg: "sigs.k8s.io/controller-runtime", desc: "the engine knows nothing of clients" }
        providers:
          files: ["**/providers/**", "!$test"]
          deny:
            - { pkg: "github.com/lateen-dev/lateen/engine", desc: "providers see a step only through providers.Step" }
            - { pkg: "github.com/lateen-dev/lateen/controller", desc: "providers are given what they act through" }
        apply:
          files: ["**/internal/apply/**", "!$test"]
          deny:
            - { pkg: "cuelang.org", desc: "apply takes finished objects" }
            - { pkg: "github.com/lateen-dev/lateen/engine", desc: "apply knows nothing of workflows" }
        render:
          files: ["**/internal/render/**", "!$test"]
          deny:
            - { pkg: "github.com/lateen-dev/lateen/internal/apply", desc: "rendering writes nothing" }
            - { pkg: "github.com/lateen-dev/lateen/internal/clusters", desc: "rendering writes nothing" }
        controller:
          files: ["**/controller/**", "**/cmd/lateen-controller/**", "!$test"]
          deny:
            - { pkg: "github.com/lateen-dev/lateen/internal/sandbox", desc: "the controller does not link the sandbox" }

formatters:
  enable:
    - gofumpt
    - goimports
  settings:
    goimports:
      local-prefixes: [github.com/lateen-dev/lateen]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
