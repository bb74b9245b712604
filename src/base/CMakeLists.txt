add_library(heddle-base STATIC
    arena.c
    bailout.c
    bitset.c
    map.c
    vec.c
)
