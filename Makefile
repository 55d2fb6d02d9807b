API := paths=./api/v1alpha1 paths=./api/v1beta1 paths=./api/cuev1alpha1
HELM ?= helm
SOAK ?= 20m
SEED ?= 1

.PHONY: fuzz dist bench build soak test test-chart test-race test-ui lint generate reference check-generated test-examples

build: ## bin/lateen and bin/lateen-controller
	go build -o bin/ ./cmd/...

test: ## every test; needs nothing but Go
	go test ./...

test-chart: ## the chart under real Helm, and the end-to-end tests as it installs the controller; needs helm
	go test -tags helm ./internal/install ./test/e2e -helm=$(HELM)

test-examples: ## examples/custom-provider, which is a module of its own and so sees only the public packages
	go test -C examples/custom-provider -mod=mod ./...

test-ui: ## the dashboard in a headless browser; needs chromium on PATH
	go test -tags browser ./test/ui

soak: ## every crash point, a long storm of faults, and churn for SOAK; SEED chooses the faults
	go test ./test/faults -count=1 -timeout 0 -v -soak=$(SOAK) -seed=$(SEED) -patience=5m

RACE ?= ./engine ./controller ./definitions ./steps/... ./providers/... \
	$(addprefix ./internal/,apply clusters library outbound probe shard telemetry/... ui/... watchdog) \
	$(addprefix ./test/,e2e faults rollouts shards workflows)

test-race: ## the concurrent packages under the race detector, one at a time; needs a C compiler
	CGO_ENABLED=1 go test -race -p 1 -timeout 30m -skip KilledAtEveryWrite $(RACE)

bench: build ## the controller's speed from outside; BENCH="-h" lists the options. Linux only
	go run ./test/bench $(BENCH)

FUZZTIME ?= 30s

fuzz: ## each fuzz target for FUZZTIME; `make test` runs only their seeds
	set -e; for file in $$(grep -rl '^func Fuzz' --include='*_test.go' .); do \
		for target in $$(sed -n 's/^func \(Fuzz[A-Za-z]*\).*/\1/p' $$file); do \
			go test $$(dirname $$file) -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME); \
		done; \
	done

PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
VERSION ?= $(shell git describe --tags --always --dirty)

dist: ## in dist/, an archive for each of PLATFORMS, and their checksums
	rm -rf dist
	set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*}; arch=$${platform#*/}; name=lateen-$(VERSION)-$$os-$$arch; \
		CGO_ENABLED=0 GOOS=$$os GOARCH=$$arch go build -ldflags='-s -w' -o dist/$$name/ ./cmd/...; \
		git archive HEAD LICENSE README.md docs examples | tar -xf - -C dist/$$name; \
		tar -czf dist/$$name.tar.gz -C dist $$name; \
		rm -r dist/$$name; \
	done
	cd dist && $$(command -v sha256sum || echo shasum -a 256) *.tar.gz > SHA256SUMS

lint: bin/golangci-lint
	go vet ./...
	bin/golangci-lint run

generate: bin/controller-gen ## deep copies and CRDs, from the API types; the chart's CRDs and definitions; the reference
	bin/controller-gen object $(API)
	bin/controller-gen crd $(API) output:crd:dir=api/crds
	go test ./internal/install -run TestTheChartHasWhatInstallHas -update
	$(MAKE) reference

reference: ## docs/reference, from the built-in definitions, the providers' schemas and the commands
	go run ./internal/reference/generate docs/reference

check-generated: generate ## fails if what is generated differs from what is committed
	git diff --exit-code

bin/golangci-lint: tools/go.mod
	go build -C tools -o ../$@ github.com/golangci/golangci-lint/v2/cmd/golangci-lint

bin/controller-gen: tools/go.mod
	go build -C tools -o ../$@ sigs.k8s.io/controller-tools/cmd/controller-gen
