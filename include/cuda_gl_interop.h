// Stands where a program would otherwise find another toolkit's header.
#pragma once

#error "Heddle does not support graphics interoperation (cuda_gl_interop.h)"
