API := paths=./api/v1alpha1 paths=./api/v1beta1 paths=./api/cuev1alpha1
HELM ?= helm

.PHONY: build test test-chart test-race lint generate check-generated

build: ## bin/lateen and bin/lateen-controller
	go build -o bin/ ./cmd/...

test: ## every test; needs nothing but Go
	go test ./...

test-chart: ## the chart under real Helm, and the end-to-end tests as it installs the controller; needs helm
	go test ./internal/install ./test/e2e -helm=$(HELM)

test-race: ## the tests under the race detector; needs a C compiler
	CGO_ENABLED=1 go test -race -timeout 30m ./...

lint: bin/golangci-lint
	go vet ./...
	bin/golangci-lint run

generate: bin/controller-gen ## deep copies and CRDs, from the API types; the chart's CRDs and definitions
	bin/controller-gen object $(API)
	bin/controller-gen crd $(API) output:crd:dir=api/crds
	go test ./internal/install -run TestTheChartHasWhatInstallHas -update

check-generated: generate ## fails if what is generated differs from what is committed
	git diff --exit-code

bin/golangci-lint: tools/go.mod
	go build -C tools -o ../$@ github.com/golangci/golangci-lint/v2/cmd/golangci-lint

bin/controller-gen: tools/go.mod
	go build -C tools -o ../$@ sigs.k8s.io/controller-tools/cmd/controller-gen
