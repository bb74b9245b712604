heddle_unit_test(container_test SOURCES container_test.c LIBRARIES heddle-base)
