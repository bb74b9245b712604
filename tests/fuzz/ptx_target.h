// What the fuzzer runs, for the test that replays its seeds and findings.
#pragma once

#include "ptx/module.h"

// Aborts if the parser breaks one of its promises.
PtxError parse_and_verify(const char *text, size_t length);
