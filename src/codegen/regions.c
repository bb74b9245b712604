// Loads and stores that tell LLVM's alias analysis which kind of memory they touch.
#include "codegen/emitter.h"

static LLVMMetadataRef type_node(const char *name, LLVMMetadataRef parent)
{
    LLVMMetadataRef operands[] = {metadata_string(name), parent,
                                  LLVMValueAsMetadata(const_int(64, 0))};
    return LLVMMDNodeInContext2(llvm_context(), operands, parent ? 3 : 1);
}

static Ref annotate(Ref access, Region region, unsigned alignment)
{
    static const char *const names[] = {
        [REGION_GLOBAL] = "global", [REGION_CONSTANT] = "constant", [REGION_SHARED] = "shared",
        [REGION_LOCAL] = "local",   [REGION_PARAM] = "constant",    [REGION_STATE] = "state",
    };
    LLVMMetadataRef root = type_node("heddle", NULL), type = type_node("generic", root);
    bool is_constant = region == REGION_CONSTANT || region == REGION_PARAM;
    if (region != REGION_GENERIC)
        type = type_node(names[region], is_constant || region == REGION_STATE ? root : type);

    LLVMMetadataRef tag[] = {type, type, LLVMValueAsMetadata(const_int(64, 0)),
                             LLVMValueAsMetadata(const_int(64, is_constant))};
    set_metadata(access, "tbaa", tag, COUNT_OF(tag));
    LLVMSetAlignment(access, alignment);
    return access;
}

Ref load_from(Builder b, Region region, Type type, Ref pointer, unsigned alignment)
{
    return annotate(LLVMBuildLoad2(b, type, pointer, ""), region, alignment);
}

Ref store_to(Builder b, Region region, Ref value, Ref pointer, unsigned alignment)
{
    return annotate(LLVMBuildStore(b, value, pointer), region, alignment);
}
