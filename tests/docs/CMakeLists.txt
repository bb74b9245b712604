# Debian's own Python, since it is the one that sees Debian's Markdown parser.
add_test(NAME docs/links COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/test_links.py)
