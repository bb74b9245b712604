// Textures and surfaces. Each instruction is one request to the device, which knows the formats.
#include "abi/image_request.h"
#include "simt/lower/lowering.h"

enum { MAX_IMAGE_OPERANDS = 16 };

// The operands of routine_access_image: the request, the handle, and those that the request has.
typedef struct Call {
    ImageRequest request;
    IrInst *operands[MAX_IMAGE_OPERANDS], *results[4];
    unsigned count;
} Call;

// A vector may be padded to four elements.
static void add_operands(Lowering *l, Call *call, const PtxOperand *operand, unsigned count)
{
    bool is_vector = operand->kind == PTX_OPERAND_VECTOR;
    if ((is_vector ? operand->count : operand->kind != PTX_OPERAND_NONE) < count)
        refuse(l, "an operand has too few elements");
    for (unsigned i = 0; i < count; i++)
        call->operands[call->count++] =
            read_operand(l, is_vector ? &operand->elements[i] : operand);
}

static Call begin_call(Lowering *l, ImageAction action, const PtxOperand *image)
{
    static const struct {
        uint8_t coordinate_count;
        bool has_layer, is_cube;
    } geometries[] = {{1, 0, 0}, {2, 0, 0}, {3, 0, 0}, {1, 1, 0}, {2, 1, 0}, {3, 0, 1}, {3, 1, 1}};
    PtxModifier geometry = pick(l, PTX_MOD_1D, PTX_MOD_A2DMS);
    if (geometry >= PTX_MOD_2DMS)
        refuse(l, "the CPU device has no multi-sample textures");
    if (image->elements[1].kind)
        refuse(l, "the CPU device has no independent samplers");
    Call call = {.count = 1};
    call.request.bits = 0;
    call.request.action = action;
    add_operands(l, &call, &image->elements[0], 1);
    if (geometry) {
        call.request.coordinate_count = geometries[geometry - PTX_MOD_1D].coordinate_count;
        call.request.has_layer = geometries[geometry - PTX_MOD_1D].has_layer;
        call.request.is_cube = geometries[geometry - PTX_MOD_1D].is_cube;
        add_operands(l, &call, &image->elements[2],
                     call.request.has_layer + call.request.coordinate_count);
    }
    return call;
}

static void end_call(Lowering *l, Call *call, unsigned result_count, unsigned bits)
{
    call->operands[0] = constant(l, 64, call->request.bits);
    ir_warp_routine(&l->b, "routine_access_image", IR_PLAIN, call->count, call->operands,
                    result_count, call->results);
    for (unsigned i = 0; i < result_count; i++)
        call->results[i] = resize(l, bits, call->results[i]);
}

void lower_tex(Lowering *l)
{
    bool is_gather = is_opcode(l, PTX_TLD4), is_fetch = l->mnemonic->types[1] == PTX_S32;
    Call call = begin_call(l,
                           is_gather  ? IMAGE_GATHER
                           : is_fetch ? IMAGE_FETCH
                                      : IMAGE_SAMPLE,
                           &l->operands[1]);
    ImageRequest *request = &call.request;
    const PtxOperand *next = &l->operands[2];
    if (is_fetch && (request->is_cube || has(l, PTX_MOD_GRAD)))
        refuse(l, "this needs floating-point coordinates");
    if (is_gather)
        request->detail = pick(l, PTX_MOD_R, PTX_MOD_A) - PTX_MOD_R;
    if ((request->has_level = has(l, PTX_MOD_LEVEL)))
        add_operands(l, &call, next++, 1);
    request->has_gradients = has(l, PTX_MOD_GRAD);
    for (int i = 0; request->has_gradients && i < 2; i++)
        add_operands(l, &call, next++, request->coordinate_count);
    if ((request->has_offsets = next->kind == PTX_OPERAND_VECTOR))
        add_operands(l, &call, next++, request->coordinate_count);
    if (next->kind)
        refuse(l, "the CPU device has no depth textures");

    unsigned bits = ptx_bits(ptx_types[l->type].element);
    request->value_count = 4;
    request->value_bytes = bits / 8;
    end_call(l, &call, 4, bits);
    IrInst *pieces[4];
    regroup(l, call.results, 4, ptx_bits(l->type), pieces);
    const PtxOperand *result = &l->operands[0];
    if (result->kind == PTX_OPERAND_PAIR) { // the second says that the texels are resident
        write_operand(l, &result->elements[1], constant(l, 1, 1));
        result = &result->elements[0];
    }
    write_pieces(l, result, pieces);
}

static void query(Lowering *l, Call *call, ImageQuery question, unsigned bits)
{
    call->request.detail = question;
    end_call(l, call, 1, bits);
    output(l, call->results[0]);
}

void lower_txq(Lowering *l)
{
    static const struct {
        PtxModifier modifier;
        ImageQuery query;
    } queries[] = {
        {PTX_MOD_WIDTH, IMAGE_WIDTH},
        {PTX_MOD_HEIGHT, IMAGE_HEIGHT},
        {PTX_MOD_DEPTH, IMAGE_DEPTH},
        {PTX_MOD_ARRAY_SIZE, IMAGE_LAYER_COUNT},
        {PTX_MOD_NUM_MIPMAP_LEVELS, IMAGE_LEVEL_COUNT},
        {PTX_MOD_NUM_SAMPLES, IMAGE_SAMPLE_COUNT},
        {PTX_MOD_MEMORY_LAYOUT, IMAGE_MEMORY_LAYOUT},
        {PTX_MOD_NORMALIZED_COORDS, IMAGE_IS_NORMALIZED},
        {PTX_MOD_FILTER_MODE, IMAGE_FILTER_MODE},
    };
    Call call = begin_call(l, IMAGE_QUERY, &l->operands[1]);
    if ((call.request.has_level = has(l, PTX_MOD_LEVEL)))
        add_operands(l, &call, &l->operands[2], 1);
    for (size_t i = 0; i < COUNT_OF(queries); i++) {
        if (has(l, queries[i].modifier)) {
            query(l, &call, queries[i].query, 32);
            return;
        }
    }
    refuse(l, "the CPU device does not answer in OpenCL's terms");
}

void lower_istypep(Lowering *l)
{
    if (l->type == PTX_SAMPLERREF)
        refuse(l, "the CPU device has no independent samplers");
    Call call = {.request.action = IMAGE_QUERY, .count = 1};
    add_operands(l, &call, &l->operands[1], 1);
    query(l, &call, l->type == PTX_TEXREF ? IMAGE_IS_TEXTURE : IMAGE_IS_SURFACE, 1);
}

static Call begin_surface_call(Lowering *l, ImageAction action, const PtxOperand *image)
{
    Call call = begin_call(l, action, image);
    call.request.detail = has(l, PTX_MOD_TRAP)   ? IMAGE_TRAP
                          : has(l, PTX_MOD_ZERO) ? IMAGE_ZERO
                                                 : IMAGE_CLAMP;
    call.request.value_count = l->mnemonic->vector_length;
    call.request.value_bytes = ptx_bits(l->type) / 8;
    return call;
}

void lower_suld(Lowering *l)
{
    Call call = begin_surface_call(l, IMAGE_LOAD, &l->operands[1]);
    end_call(l, &call, call.request.value_count, ptx_bits(l->type));
    write_pieces(l, &l->operands[0], call.results);
}

void lower_sust(Lowering *l)
{
    Call call = begin_surface_call(l, has(l, PTX_MOD_P) ? IMAGE_STORE_FORMATTED : IMAGE_STORE,
                                   &l->operands[0]);
    add_operands(l, &call, &l->operands[1], call.request.value_count);
    end_call(l, &call, 0, 0);
}

void lower_sured(Lowering *l)
{
    PtxModifier operation = pick(l, PTX_MOD_AND, PTX_MOD_MAX);
    if (has(l, PTX_MOD_P) && operation >= PTX_MOD_MIN)
        refuse(l, "the CPU device cannot take the sign from the surface's format");
    Call call = begin_surface_call(l, has(l, PTX_MOD_P) ? IMAGE_LOCATE_ELEMENT : IMAGE_LOCATE_BYTES,
                                   &l->operands[0]);
    end_call(l, &call, 1, 64);
    IrInst *value = input(l, 1);
    IrBlock *after = begin_if(l, compare_const(l, IR_NE, call.results[0], 0));
    ir_atomic(&l->b, (IrAccess){IR_GLOBAL, IR_RELAXED, call.results[0]}, atomic_of(l, IR_GLOBAL),
              value, NULL);
    end_if(l, after);
}
