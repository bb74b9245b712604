add_library(heddle-base STATIC
    arena.c
    bailout.c
    bitset.c
    cache.c
    container.c
    depfile.c
    file.c
    map.c
    process.c
    rivals.c
    signals.c
    store.c
    text.c
    tree.c
    vec.c
)

# Apart, since it needs the C++ library.
add_library(heddle-demangle STATIC demangle.c)
target_link_libraries(heddle-demangle PUBLIC heddle-base stdc++)
