# What any caller of a driver needs. The runtime and each library hold a copy.
add_library(heddle-client OBJECT open.c table.c unwrap.c)
