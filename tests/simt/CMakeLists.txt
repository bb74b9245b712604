heddle_unit_test(simt-passes SOURCES passes.c LIBRARIES heddle-simt)
