add_library(heddle-ptx STATIC
    body.c
    check.c
    declaration.c
    expression.c
    initializer.c
    instructions.c
    lexer.c
    mnemonic.c
    module.c
    operand.c
    scope.c
    shared.c
)
target_link_libraries(heddle-ptx PUBLIC heddle-base)
