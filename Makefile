.PHONY: build run lint test

build:
	@scripts/setup build
	go build -o tandem .

run:
	@scripts/setup run
	go build -o tandem .
	@scripts/run

lint:
	@scripts/setup build
	scripts/lint

test:
	@scripts/setup test
	scripts/lint
	go build -o tandem .
	scripts/with-xvfb go test -race ./...
	scripts/with-xvfb ./tandem test scenes docs/layers
