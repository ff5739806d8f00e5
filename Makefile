.PHONY: build run lint test dist pictures validate soak test-rusticl test-wayland test-wine test-install

BUILD = go build -ldflags "-X tandem/app.stamp=$$(scripts/version)" -o tandem .

build:
	@scripts/setup build
	$(BUILD)

run:
	@scripts/setup run
	$(BUILD)
	@scripts/run

lint:
	@scripts/setup build
	scripts/lint

test:
	@scripts/setup test
	scripts/lint
	$(BUILD)
	scripts/with-xvfb go test -race -timeout 0 ./...
	scripts/with-xvfb ./tandem test scenes docs/layers examples

dist:
	@scripts/setup dist
	scripts/dist

TANDEM ?= ./tandem

pictures: build
	@scripts/setup pictures
	rm -rf build/pictures
	TANDEM=$(TANDEM) $(if $(DISPLAY),,scripts/with-xvfb) scripts/draw-pictures build/pictures $(ONLY)
	scripts/shrink-pictures build/pictures
	scripts/speed-chart

# The rest are too slow, or need too much, for every commit. docs/validation.md, drivers.md and install.md describe them.

INTEROP = auto

# Misses are published too.
validate:
	@scripts/setup test
	rm -rf build/validation
	go test -v -count 1 -timeout 0 ./e2e/validation -full -interop $(INTEROP) -results $(CURDIR)/build/validation; \
		verdict=$$?; go run ./e2e/internal/validation/publish build/validation docs/validation.md && exit $$verdict

# glibc gives threads arenas of their own, whose free space moves resident memory by several MiB.
soak:
	@scripts/setup test
	MALLOC_ARENA_MAX=1 scripts/with-xvfb go test -tags soak -v -count 1 -timeout 0 ./e2e/soak

test-rusticl: build
	@scripts/setup $@
	scripts/$@

test-install: dist

test-wayland test-wine test-install:
	@scripts/setup $@
	scripts/with-xvfb scripts/$@
