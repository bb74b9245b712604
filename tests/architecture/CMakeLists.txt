add_test(NAME architecture/folders COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/test_folders.py)
