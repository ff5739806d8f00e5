.PHONY: build run lint test test-pocl test-rusticl test-python test-shaders dist pictures validate soak test-wayland test-wine test-install

BUILD = go build -ldflags "-X tandem/app.stamp=$$(scripts/version)" -o tandem .

build:
	@scripts/setup build
	$(BUILD)

run:
	@scripts/setup run
	$(BUILD)
	@scripts/run

lint:
	@scripts/setup lint
	scripts/lint

# The two drivers' tests run side by side, since either often leaves a core idle.
test:
	@scripts/setup test
	scripts/lint
	@$(MAKE) --no-print-directory -j 2 test-pocl test-rusticl test-python

CHECKING_SHADERS = scripts/with-xvfb scripts/with-cpu-drivers scripts/check-shaders

test-pocl: build
	@scripts/setup test
	$(CHECKING_SHADERS) sh -c 'go test -race -timeout 0 ./... && ./tandem test scenes docs/layers examples'

test-rusticl: build
	@scripts/setup $@
	scripts/with-cpu-drivers scripts/$@

# Debian's packages are for the system's Python, which need not be the first on the PATH.
test-python: build
	@scripts/setup $@
	cd python && TANDEM=$(CURDIR)/tandem ../scripts/with-cpu-drivers /usr/bin/python3 -m pytest -q

# This runs the few packages of test-pocl that use every branch of the shaders.
test-shaders:
	@scripts/setup test
	$(CHECKING_SHADERS) go test -timeout 0 ./e2e/layers ./e2e/portability/variants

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
	@scripts/setup $@
	rm -rf build/validation
	go test -v -count 1 -timeout 0 ./e2e/validation -full -interop $(INTEROP) -results $(CURDIR)/build/validation; \
		verdict=$$?; go run ./e2e/internal/validation/publish build/validation docs/validation.md && exit $$verdict

# glibc gives threads arenas of their own, whose free space moves resident memory by several MiB.
soak:
	@scripts/setup $@
	MALLOC_ARENA_MAX=1 scripts/with-xvfb go test -tags soak -v -count 1 -timeout 0 ./e2e/soak

test-install: dist

test-wayland test-wine test-install:
	@scripts/setup $@
	scripts/with-xvfb scripts/$@
