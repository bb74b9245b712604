# The everyday commands. CMake does the work.
#
#   make            build build/bin/heddle and build/bin/heddle-cc
#   make run        run the particles example
#   make test       run the tests; TESTS=REGEX picks some
#   make stress     run the long tests, which take more time and memory; TESTS=REGEX picks some
#   make install    install under PREFIX, which is /usr/local unless given; DESTDIR stages
#   make uninstall  remove it from there
#   make package    write a .deb and a .tar.gz under build/
#   make lint       run the formatters and linters
#   make bench      time Heddle against its peers; bench/README.md has the settings
#   make clean

BUILD ?= build
PREFIX ?= /usr/local
CMAKE_FLAGS ?=
CTEST_FLAGS ?=
export PREFIX

run_tests = scripts/run-tests "$(BUILD)" $(if $(TESTS),--tests-regex '$(TESTS)') $(CTEST_FLAGS)
# Not every shell expands the tilde in PREFIX=~/folder.
expand_prefix = case $$PREFIX in "~" | "~/"*) PREFIX=$$HOME$${PREFIX\#?} ;; esac

.PHONY: all run test stress install uninstall package lint bench clean test-programs
.NOTPARALLEL:

all:
	@scripts/install-packages build
	@$(if $(CMAKE_FLAGS),,[ -e "$(BUILD)/build.ninja" ] ||) \
	    cmake -G Ninja -S . -B "$(BUILD)" $(CMAKE_FLAGS)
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
	@scripts/install-packages package package-test
	@$(run_tests) --build-config stress --label-regex stress

install: all
	@$(expand_prefix); cmake --install "$(BUILD)" --strip --prefix "$$PREFIX" && \
	    printf 'Installed %s/bin/heddle and heddle-cc\n' "$$DESTDIR$$PREFIX"

uninstall:
	@$(expand_prefix); scripts/uninstall "$$DESTDIR$$PREFIX"

package: all
	@scripts/install-packages package
	@cd "$(BUILD)" && cpack

lint: test-programs
	@scripts/install-packages lint
	@scripts/lint "$(BUILD)"

bench: all
	@scripts/install-packages bench
	@bench/report --build "$(BUILD)" $(addprefix --opencl=,$(OPENCL)) $(BENCH_FLAGS)

clean:
	@[ ! -e "$(BUILD)" ] || [ -e "$(BUILD)/CMakeCache.txt" ] || \
	    { echo "'$(BUILD)' is not a build folder, so it stays" >&2; exit 1; }
	rm -rf "$(BUILD)"
