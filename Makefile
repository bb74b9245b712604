# The everyday commands. CMake does the work.
#
#   make          build build/bin/heddle and build/bin/heddle-cc
#   make run      run the particles example
#   make test     run the tests; TESTS=REGEX picks some
#   make stress   run the long tests, which take more time and memory; TESTS=REGEX picks some
#   make lint     run the formatters and linters
#   make bench    time Heddle against its peers; bench/README.md has the settings
#   make clean

BUILD ?= build
CMAKE_FLAGS ?=
CTEST_FLAGS ?=

run_tests = scripts/run-tests "$(BUILD)" $(if $(TESTS),--tests-regex '$(TESTS)') $(CTEST_FLAGS)

.PHONY: all run test stress lint bench clean test-programs
.NOTPARALLEL:

all:
	@scripts/install-packages build
	@if [ ! -e "$(BUILD)/build.ninja" ] || [ -n "$(CMAKE_FLAGS)" ]; then \
	    cmake -G Ninja -S . -B "$(BUILD)" $(CMAKE_FLAGS); fi
	@cmake --build "$(BUILD)"

run: all
	"$(BUILD)/bin/heddle-cc" -O3 examples/particles/particles.cu -o "$(BUILD)/particles"
	cd "$(BUILD)" && ./particles

test-programs:
	@scripts/install-packages build test examples
	@$(MAKE) --no-print-directory all
	@cmake --build "$(BUILD)" --target test-programs

test: test-programs
	@$(run_tests)

stress: test-programs
	@$(run_tests) --build-config stress --label-regex stress

lint: test-programs
	@scripts/install-packages lint
	@scripts/lint "$(BUILD)"

bench: all
	@scripts/install-packages bench
	@bench/report --build "$(BUILD)" $(addprefix --opencl=,$(OPENCL)) $(BENCH_FLAGS)

clean:
	rm -rf "$(BUILD)"
