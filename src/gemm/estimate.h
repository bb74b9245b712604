// A model of how long a plan takes. Only the order of its answers matters.
#pragma once

#include "gemm/plan.h"

float gemm_estimate(const Device *device, const Gemm *gemm, const GemmPlan *plan);
