# Each library holds a copy.
add_library(heddle-library OBJECT
    device.c
    kernel.c
    memory.c
    ../base/container.c
)
