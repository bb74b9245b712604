// The same checks with the instructions that compute_80 has for them.
// flags: -arch=sm_80
#include "async_copies_and_split_barriers.cu"
