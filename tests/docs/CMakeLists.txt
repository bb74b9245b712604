# Debian's own Python, since it is the one that sees Debian's Markdown parser.
add_test(NAME docs/links COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/test_links.py)

add_test(NAME docs/readme COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/test_readme.py)
set_tests_properties(docs/readme PROPERTIES
    ENVIRONMENT "HEDDLE_TREE=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cc")
