.PHONY: build generate test

build:
	CGO_ENABLED=0 go build -trimpath -ldflags '-s -w' -o bin/ ./cmd/...

generate:
	go run ./cmd/kairos/internal/generate

test:
	go test -count=1 ./...
