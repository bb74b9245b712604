# The build folder is laid out as an install is, and every part finds the others by relative path.
set(HEDDLE_BIN_DIR ${PROJECT_BINARY_DIR}/bin)
set(HEDDLE_PRIVATE_DIR ${PROJECT_BINARY_DIR}/lib/heddle)
set(HEDDLE_TOOLKIT_DIR ${HEDDLE_PRIVATE_DIR}/toolkit)
set(HEDDLE_TOOLKIT_LIB_DIR ${HEDDLE_TOOLKIT_DIR}/lib64)
file(MAKE_DIRECTORY ${HEDDLE_BIN_DIR} ${HEDDLE_TOOLKIT_LIB_DIR})
