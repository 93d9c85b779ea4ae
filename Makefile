# Only lint, views and bench need more than Go; .ci/run installs that.
VERSION ?= $(shell sed -n 's/^var Number = "\(.*\)"/\1/p' shared/version/version.go)
TARGETS ?= $(sort darwin/arm64 darwin/amd64 $(shell go env GOOS)/$(shell go env GOARCH))
DIST ?= dist
KILLS ?= 1000
SEED ?= 1
DOUBTS ?= 100
CHAOS_DOUBTS ?= $(shell date +%s)
BUILD_SIMULATOR = CGO_ENABLED=0 go build -trimpath -ldflags '-s -w'

.PHONY: build generate test quick lint build-demo demo play views chaos doubts bench fuzz dist clean

build:
	cmd/build.sh bin
	$(BUILD_SIMULATOR) -o bin/ ./cmd/kairos-sim
	@touch bin/kairos

generate:
	go run cmd/kairos/internal/agents/generate.go
	go run ./cmd/kairos/internal/generate

# The tests start programs that go test cannot see changing, so no result is cached.
# Some wait for real time, so more run at once than two cores would by default.
# The longest packages go first, so that no core is idle at the end. go vet is part of lint.
test:
	KAIROS_TEST_RUN=$$$$-$$(date +%s) go test -count=1 -vet=off -p 3 -parallel 4 -timeout 30m $(TESTFLAGS) \
	  ./services/notes ./cmd/kairos ./services/mail ./cmd/kairos/internal/e2e ./services/menu ./services/front ./...

# For the edit loop: everything that needs no simulated Mac, and one day's work on one.
quick:
	go test -vet=off -short ./...
	go test -count=1 -vet=off ./cmd/kairos/internal/e2e -run UnderDoubts -doubts 1

lint:
	go vet ./...
	GOOS=darwin GOARCH=arm64 CGO_ENABLED=0 go vet -trimpath ./cmd/kairos/... ./cmd/kairos-bus/... ./cmd/kairos-reader/... ./launchd/... ./shared/...
	golangci-lint run
	.ci/node_modules/.bin/eslint --config .ci/eslint.config.mjs .
	shellcheck install.sh cmd/build.sh .ci/run .ci/seed-grants cmd/kairos/internal/mcpb/launch.sh
	actionlint

# The tag keeps these programs away from real apps, also on a Mac.
build-demo:
	KAIROS_TAGS=sim cmd/build.sh bin/demo
	$(BUILD_SIMULATOR) -tags sim -o bin/demo/ ./cmd/kairos-sim ./cmd/kairos/internal/demo

demo: build-demo
	@bin/demo/demo

play: build-demo
	@echo 'Add this to the servers of any MCP client:'
	@echo '"kairos-play": {"command": "$(CURDIR)/bin/demo/kairos-sim", "args": ["play"]}'

views: build-demo
	@[ -d .ci/node_modules ] || npm ci --prefix .ci --no-audit --no-fund --ignore-scripts
	@node .ci/views/show.mjs $(CURDIR)/bin/demo/kairos-sim

chaos:
	go test -count=1 -timeout 3h -v ./cmd/kairos/internal/e2e -run 'TestChaos' -kills $(KILLS) -seed $(SEED) -chaos-doubts $(CHAOS_DOUBTS)

doubts:
	go test -count=1 -timeout 3h ./cmd/kairos/internal/e2e -run 'UnderDoubts' -doubts $(DOUBTS) -first-doubts $(SEED)

bench:
	@go test -p 1 -vet=off $$(grep -rl --include='*_test.go' BenchmarkLinear . | xargs -n 1 dirname | sort -u) -run '^$$' -bench Linear -benchtime 1x
	@npm install --prefix bin/peer --silent --no-audit --no-fund --ignore-scripts mcp-server-apple-events@1.5.0
	@go test -count=1 -timeout 3h ./cmd/kairos/internal/e2e -run '^$$' -bench 'Tools|Table' -benchtime 1x

fuzz:
	@for package in $$(go list ./...); do \
	  for target in $$(go test -list '^Fuzz' $$package | grep '^Fuzz'); do \
	    go test $$package -run '^$$' -fuzz "^$$target$$" -fuzztime $(or $(FUZZTIME),20s) -fuzzminimizetime 1s || exit 1; \
	  done; \
	done

dist:
	rm -f $(DIST)/kairos_*.tar.gz $(DIST)/kairos_*.mcpb $(DIST)/checksums.txt
	@set -e; for target in $(TARGETS); do \
	  name=kairos_$(VERSION)_$${target%/*}_$${target#*/}; \
	  echo "$(DIST)/$$name.tar.gz"; \
	  GOOS=$${target%/*} GOARCH=$${target#*/} KAIROS_VERSION=$(VERSION) cmd/build.sh $(DIST)/$$name; \
	  cp -R install.sh README.md LICENSE docs $(DIST)/$$name/; \
	  tar -czf $(DIST)/$$name.tar.gz -C $(DIST) $$name; \
	done
ifeq ($(words $(filter darwin/%,$(TARGETS))),2)
	go run ./cmd/kairos/internal/mcpb/pack $(VERSION) $(DIST)/kairos_$(VERSION)_darwin_arm64 $(DIST)/kairos_$(VERSION)_darwin_amd64 \
	  > $(DIST)/kairos_$(VERSION).mcpb
endif
	rm -r $(foreach target,$(TARGETS),$(DIST)/kairos_$(VERSION)_$(subst /,_,$(target)))
	cd $(DIST) && shasum -a 256 kairos_* > checksums.txt

clean:
	rm -rf bin dist
