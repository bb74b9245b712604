#include "codegen/lines.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

static IrLocation first_location(const IrFunction *kernel)
{
    IR_EACH_BLOCK (block, kernel)
        IR_EACH_INST (inst, block)
            if (inst->location.file && !ir_is_leaf(inst))
                return inst->location;
    return (IrLocation){0};
}

static LLVMMetadataRef describe_file(const Lines *lines, const char *path)
{
    return LLVMDIBuilderCreateFile(lines->builder, path, strlen(path), "", 0);
}

Lines lines_begin(const IrFunction *kernel, Ref entry)
{
    IrLocation first = first_location(kernel);
    if (!first.file)
        return (Lines){0};
    LLVMModuleRef module = LLVMGetGlobalParent(entry);
    const char flag[] = "Debug Info Version";
    LLVMAddModuleFlag(module, LLVMModuleFlagBehaviorWarning, flag, strlen(flag),
                      LLVMValueAsMetadata(const_int(32, LLVMDebugMetadataVersion())));

    Lines lines = {.arena = kernel->arena, .builder = LLVMCreateDIBuilder(module)};
    LLVMMetadataRef file = describe_file(&lines, first.file);
    LLVMDIBuilderCreateCompileUnit(lines.builder, LLVMDWARFSourceLanguageC_plus_plus, file, "", 0,
                                   true, "", 0, 0, "", 0, LLVMDWARFEmissionLineTablesOnly, 0, false,
                                   false, "", 0, "", 0);
    LLVMMetadataRef type =
        LLVMDIBuilderCreateSubroutineType(lines.builder, file, NULL, 0, LLVMDIFlagZero);
    lines.subprogram = LLVMDIBuilderCreateFunction(
        lines.builder, file, kernel->name, strlen(kernel->name), "", 0, file, first.line, type,
        true, true, first.line, LLVMDIFlagZero, true);
    LLVMSetSubprogram(entry, lines.subprogram);
    return lines;
}

void lines_set(Lines *lines, Builder b, IrLocation location)
{
    if (!lines->builder || (!location.file && LLVMGetCurrentDebugLocation2(b)))
        return;
    LLVMMetadataRef scope = lines->subprogram;
    if (location.file) {
        void **slot = map_slot(lines->arena, &lines->scopes, location.file, strlen(location.file));
        if (!*slot)
            *slot = LLVMDIBuilderCreateLexicalBlockFile(lines->builder, scope,
                                                        describe_file(lines, location.file), 0);
        scope = *slot;
    }
    uint32_t line = location.file ? location.line : 0;
    LLVMSetCurrentDebugLocation2(
        b, LLVMDIBuilderCreateDebugLocation(llvm_context(), line, 0, scope, NULL));
}

void lines_end(Lines *lines)
{
    if (!lines->builder)
        return;
    LLVMDIBuilderFinalize(lines->builder);
    LLVMDisposeDIBuilder(lines->builder);
}
