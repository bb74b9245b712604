// Cooperative groups: the grid, the block, its tiles and sets of a warp's lanes, as objects.
#ifndef _COOPERATIVE_GROUPS_H_
#define _COOPERATIVE_GROUPS_H_

#if defined(__cplusplus) && defined(__CUDA__)
#include "heddle/groups/block.h"
#include "heddle/groups/partition.h"
#endif

#endif
