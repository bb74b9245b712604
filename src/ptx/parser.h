// The state and the parts of the parser, which reads the text once and checks as it goes:
//
//     lexer.c        tokens                       expression.c   constant expressions
//     scope.c        names and labels             declaration.c  variables and signatures
//     initializer.c  a variable's first value     operand.c      operands as written
//     check.c        operands against their form  body.c         a function's statements
//     module.c       directives at module scope   shared.c       each kernel's shared memory
#pragma once

#include "ptx/instruction.h"
#include "ptx/pattern.h"

// Any other token is punctuation, and its kind is its character.
enum {
    TOKEN_END = 256,
    TOKEN_NAME,      // with any dotted words attached: ld.global.u32, %tid.x
    TOKEN_DIRECTIVE, // one dotted word; the text leaves out the dot
    TOKEN_NUMBER,
    TOKEN_STRING, // the text leaves out the quotes
    TOKEN_SHIFT_LEFT,
    TOKEN_SHIFT_RIGHT,
    TOKEN_LESS_EQUAL,
    TOKEN_GREATER_EQUAL,
    TOKEN_EQUAL,
    TOKEN_NOT_EQUAL,
    TOKEN_AND,
    TOKEN_OR,
};

typedef struct Token {
    int kind;
    uint32_t line;
    Span text;
} Token;

typedef struct Constant {
    PtxType type; // s64, u64, f64, or f32 for a 0f literal
    uint64_t bits;
} Constant;

typedef enum SymbolKind {
    SYMBOL_REGISTER,
    SYMBOL_SPECIAL,
    SYMBOL_VARIABLE,
    SYMBOL_FUNCTION,
    SYMBOL_LABEL,
    SYMBOL_LABELS,    // .branchtargets
    SYMBOL_PROTOTYPE, // .callprototype or .calltargets
} SymbolKind;

typedef struct Symbol {
    SymbolKind kind;
    PtxType type;
    uint8_t components; // of a vector register; otherwise 0
    uint32_t range;     // the n of name<n>
    uint32_t number;    // of the first register, of the label's instruction, or within a range
    uint32_t last_user; // the last body that named it
    union {
        PtxSpecial special;
        PtxVariable *variable;
        PtxFunction *function;
        const PtxOperand *labels;
        const PtxSignature *prototype;
    };
} Symbol;

static inline bool is_integer_register(const Symbol *symbol)
{
    return symbol->kind == SYMBOL_REGISTER && !symbol->components && !ptx_is_float(symbol->type) &&
           ptx_bits(symbol->type) >= 8 && ptx_bits(symbol->type) <= 64;
}

typedef struct Scope {
    Map names, ranges;
    uint32_t first_label_use;
} Scope;

// A label may be used before the line that defines it.
typedef struct LabelUse {
    Token name;
    PtxOperand *operand;
} LabelUse;

// One of the texts that were joined.
typedef struct Unit {
    unsigned version, target;
    bool demotes_doubles;
    uint32_t first_file; // added to its .file numbers
    Map mnemonics;       // those checked against its target
} Unit;

typedef struct Parser {
    PtxModule *module;
    Arena *arena;  // the module's
    Arena scratch; // until the parse ends
    Arena local;   // until the function ends
    Bailout bailout;
    PtxError *error;

    const char *cursor;
    uint32_t cursor_line;
    Token token;        // the next one
    uint32_t line;      // of the last one taken
    const char *within; // the instruction that errors name, or NULL
    unsigned nesting;

    Scope scopes[PTX_MAX_NESTING + 2];
    unsigned scope_depth; // 0 is the module
    Map exported;         // the names that units share
    uint32_t file_count;  // one more than the highest .file number
    uint64_t initialized_bytes;
    Unit unit;

    PtxFunction *function;
    uint32_t body_number; // from 1
    VEC(LabelUse) label_uses;
    VEC(PtxOperand) operands; // of the list being read
    PtxSourcePlace source;
} Parser;

// lexer.c

_Noreturn void parser_fail(Parser *p, PtxStatus status, const char *format, ...) PRINTF_LIKE(3);
#define INVALID(p, ...) parser_fail(p, PTX_INVALID, __VA_ARGS__)
_Noreturn void parser_fail_expecting(Parser *p, const char *what);

// Prints a span with "%.*s", cut to a length that suits a message.
#define SPAN_ARGS(span) (int)min_u64((span).length, 200), (span).start

Token parser_take(Parser *p);
Token parser_expect(Parser *p, int kind);
bool parser_accept_directive(Parser *p, const char *name);
void parser_descend(Parser *p); // the caller decrements `nesting` on its way back

static inline bool parser_accept(Parser *p, int kind)
{
    if (p->token.kind != kind)
        return false;
    parser_take(p);
    return true;
}

// Whether a register, a variable or a function comes next, rather than a constant.
static inline bool parser_at_symbol(const Parser *p)
{
    return p->token.kind == TOKEN_NAME && !span_equals(p->token.text, span_of("WARP_SZ"));
}

// expression.c

Constant parse_literal(Parser *p);
Constant parse_constant(Parser *p);
int64_t parse_integer(Parser *p);
int64_t parse_offset(Parser *p);                // "+4", or 0 if no sign comes next
uint64_t parse_count(Parser *p, uint64_t most); // one literal
uint64_t constant_as(Parser *p, Constant constant, PtxType type);

// scope.c

void scope_start_unit(Parser *p);
void scope_open(Parser *p);
void scope_close(Parser *p);
Symbol *scope_declare(Parser *p, Span name, Symbol symbol);
void scope_declare_range(Parser *p, Span prefix, Symbol symbol);
Symbol *scope_find(Parser *p, Span name); // fails if there is none
// What the name already stands for at module scope, in this unit or through its linkage; or NULL.
const Symbol *scope_find_earlier(Parser *p, Span name, PtxLinkage linkage);
// Lets the host find what was just declared at module scope, and other units if its linkage says
// so.
void scope_publish(Parser *p, Map *host_names, Span name, PtxLinkage linkage, void *entity);
uint32_t scope_new_registers(Parser *p, PtxType type, unsigned count);
void scope_use_label(Parser *p, PtxOperand *operand); // takes the name

// declaration.c

PtxLinkage parse_linkage(Parser *p);
bool parse_variables(Parser *p, PtxLinkage linkage); // false if the token starts none
PtxVariables parse_parameters(Parser *p);
// Whether a second definition takes the place of the first. Fails unless one of them may give way.
bool definition_prevails(Parser *p, const char *name, PtxLinkage first, PtxLinkage second);
bool signatures_agree(const PtxSignature *a, const PtxSignature *b);

// initializer.c

enum { MAX_DIMENSIONS = 16 };

// An array's lengths, with a vector type as the last. The first is 0 if the initialiser decides it.
typedef struct Dimensions {
    uint64_t lengths[MAX_DIMENSIONS + 1];
    unsigned count;
} Dimensions;

void parse_initializer(Parser *p, PtxVariable *variable, Dimensions *dimensions);

// operand.c

// Leaves `type` as declared, or as the literal's.
PtxOperand parse_operand(Parser *p);
PtxOperand parse_image(Parser *p);
PtxOperand parse_operand_list(Parser *p, PtxOperandKind kind, int closer);
PtxOperand operand_group(Parser *p, PtxOperandKind kind, const PtxOperand *elements,
                         uint32_t count);
void note_use(Parser *p, Symbol *symbol);

// check.c

const PtxMnemonic *check_mnemonic(Parser *p, Span text);
void check_operand(Parser *p, const PtxMnemonic *mnemonic, PtxOperandRule rule,
                   PtxOperand *operand);
void check_instruction(Parser *p, const PtxMnemonic *mnemonic, const PtxOperand *operands);
void check_call_items(Parser *p, PtxOperand *list, const PtxVariables *formals, bool is_written);

// body.c

void parse_body(Parser *p, PtxFunction *function);
void parse_pragma(Parser *p);
uint32_t parse_file_number(Parser *p);

// shared.c

void lay_out_shared_memory(Parser *p);
