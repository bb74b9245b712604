add_library(heddle-base STATIC
    arena.c
    bailout.c
    bitset.c
    container.c
    map.c
    vec.c
)
