// Takes a job from its inputs to its outputs.
#pragma once

#include "cc/job.h"

// Returns the exit status, which is 0 unless -run ran a program that failed.
int build(Job *job);
