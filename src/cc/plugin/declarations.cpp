// Accepts the declarations that nvcc does and Clang refuses:
//
//   - a function whose declarations differ in __host__ and __device__ gets those of them all;
//   - a __host__ __device__ function may call host functions, if no kernel uses it;
//   - an empty constructor or destructor needs no __device__;
//   - a __shared__ object may have any default constructor, which is not run.
//
// heddle/dialect.h applies the attribute `heddle_dialect` to every function, variable and type
// name, which is the one way to see a declaration before Clang checks it.
#include "cc/plugin/plugin.h"

#include <clang/AST/Attr.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/ParsedAttr.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaCUDA.h>
#include <clang/Sema/SemaConsumer.h>

using namespace clang;

namespace
{

constexpr llvm::StringLiteral SHARED_LATER = "heddle.shared";

// Where a function runs.
enum Sides : unsigned { UNSTATED = 0, HOST = 1, DEVICE = 2, BOTH = HOST | DEVICE, KERNEL = 4 };

template <class Attribute> bool states(const Decl *decl)
{
    return llvm::any_of(decl->specific_attrs<Attribute>(),
                        [](const Attr *attribute) { return !attribute->isImplicit(); });
}

unsigned stated_sides(const FunctionDecl *function)
{
    return (states<CUDAHostAttr>(function) ? HOST : UNSTATED) |
           (states<CUDADeviceAttr>(function) ? DEVICE : UNSTATED) |
           (states<CUDAGlobalAttr>(function) ? KERNEL : UNSTATED);
}

template <class Attribute> void state(Decl *decl)
{
    if (!states<Attribute>(decl)) {
        decl->dropAttr<Attribute>();
        decl->addAttr(Attribute::Create(decl->getASTContext(), decl->getLocation()));
    }
}

void state_sides(FunctionDecl *function, unsigned sides)
{
    if (sides & HOST)
        state<CUDAHostAttr>(function);
    if (sides & DEVICE)
        state<CUDADeviceAttr>(function);
}

bool is_users(const Decl *decl)
{
    return decl->getLocation().isValid() && !decl->isImplicit() &&
           !decl->getASTContext().getSourceManager().isInSystemHeader(decl->getLocation());
}

void report(Sema &sema, SourceLocation place, DiagnosticsEngine::Level level, StringRef message)
{
    DiagnosticsEngine &diagnostics = sema.getDiagnostics();
    if (level != DiagnosticsEngine::Warning || !diagnostics.getIgnoreAllWarnings())
        diagnostics.Report(place, diagnostics.getCustomDiagID(level, "%0")) << message;
}

FunctionDecl *earlier_declaration(Sema &sema, FunctionDecl *function)
{
    for (NamedDecl *found :
         function->getDeclContext()->getRedeclContext()->lookup(function->getDeclName())) {
        FunctionDecl *earlier = found->getAsFunction();
        if (earlier && earlier != function && is_users(earlier) &&
            !sema.IsOverload(function, earlier, false, /*ConsiderCudaAttrs=*/false))
            return earlier;
    }
    return nullptr;
}

// The sides that all templates of this name have, for an explicit specialization that states none.
unsigned sides_of_templates(const FunctionDecl *function)
{
    unsigned common = BOTH;
    bool found_one = false;
    for (NamedDecl *found :
         function->getDeclContext()->getRedeclContext()->lookup(function->getDeclName()))
        if (isa<FunctionTemplateDecl>(found)) {
            common &= stated_sides(found->getAsFunction());
            found_one = true;
        }
    return found_one ? common : UNSTATED;
}

// Clang has not yet marked it as one, but it starts with `template <>`.
bool is_explicit_specialization(const FunctionDecl *function)
{
    unsigned lists = function->getNumTemplateParameterLists();
    return lists > 0 && function->getTemplateParameterList(lists - 1)->size() == 0;
}

void merge_sides(FunctionDecl *function, FunctionDecl *earlier)
{
    unsigned now = stated_sides(function), before = stated_sides(earlier);
    if (now == before || (earlier->isConstexpr() && !before))
        return;
    unsigned merged = now | (before ? before : HOST);
    // Code written for Clang may define one function for each side.
    bool is_overload = earlier->isDefined() && !((now ? now : HOST) & (before ? before : HOST));
    if (is_overload || merged & KERNEL)
        return;
    state_sides(function, merged);
    for (FunctionDecl *declaration : earlier->redecls())
        state_sides(declaration, merged);
}

// Clang reports calls to the wrong side only in functions that it is sure to emit, and an inline
// one is emitted only if it is used.
bool may_be_made_inline(const FunctionDecl *function)
{
    return function->getLangOpts().CUDAIsDevice && stated_sides(function) == BOTH &&
           !function->isTemplated() && !function->getLexicalDeclContext()->isRecord() &&
           !function->getTemplateInstantiationPattern() &&
           llvm::none_of(function->redecls(), [](const FunctionDecl *declaration) {
               return declaration->isInlineSpecified() || declaration->isConstexpr();
           });
}

void adapt_function(Sema &sema, FunctionDecl *function)
{
    if (is_explicit_specialization(function) && stated_sides(function) == UNSTATED)
        state_sides(function, sides_of_templates(function));
    if (FunctionDecl *earlier = earlier_declaration(sema, function))
        merge_sides(function, earlier);
    if (may_be_made_inline(function))
        function->setImplicitlyInline();
}

// Another file may call a relocatable function, so it is emitted if it can be.
void restore_linkage(Sema &sema, FunctionDecl *function)
{
    if (sema.getLangOpts().GPURelocatableDeviceCode && is_users(function) &&
        function->doesThisDeclarationHaveABody() && may_be_made_inline(function) &&
        !sema.DeviceDeferredDiags.count(function))
        for (FunctionDecl *declaration : function->redecls())
            declaration->setImplicitlyInline(false);
}

// Lets device code find the default constructor and the destructor of a __shared__ or __constant__
// object, which never run. A template's body is still to be checked, so there it must be empty.
void offer_to_device(FunctionDecl *function)
{
    bool is_implied =
        isa<CXXConstructorDecl, CXXDestructorDecl>(function) && function->param_empty();
    if (is_implied && is_users(function) && stated_sides(function) == UNSTATED &&
        (!function->isTemplated() || function->hasTrivialBody()) &&
        !cast<CXXMethodDecl>(function)->getParent()->isDynamicClass())
        state_sides(function, BOTH);
}

// Clang has a switch that lets __device__ variables have constructors, and none for __shared__. So
// a shared object is a static __device__ one until it has been checked.
void postpone_sharing(VarDecl *variable)
{
    ASTContext &context = variable->getASTContext();
    const CXXRecordDecl *record =
        variable->getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (!variable->hasAttr<CUDASharedAttr>() || !variable->isLocalVarDecl() ||
        variable->hasExternalStorage() || !(record || variable->getType()->isDependentType()))
        return;
    variable->dropAttr<CUDASharedAttr>();
    variable->setStorageClass(SC_Static);
    state<CUDADeviceAttr>(variable);
    variable->addAttr(AnnotateAttr::CreateImplicit(context, SHARED_LATER, nullptr, 0));
}

void finish_sharing(Sema &sema, VarDecl *variable)
{
    variable->dropAttr<AnnotateAttr>();
    variable->dropAttr<CUDADeviceAttr>();
    state<CUDASharedAttr>(variable);

    // With a written initializer, Clang's own check goes on to refuse the variable.
    auto *construction = dyn_cast_or_null<CXXConstructExpr>(
        variable->hasInit() ? variable->getInit()->IgnoreImplicit() : nullptr);
    if (!construction || construction->getParenOrBraceRange().isValid() ||
        variable->getInitStyle() != VarDecl::CallInit)
        return;
    if (!sema.CUDA().isEmptyConstructor(variable->getLocation(), construction->getConstructor()))
        report(sema, variable->getLocation(), DiagnosticsEngine::Warning,
               "the constructor of a __shared__ variable is not run");
    variable->setInit(nullptr);
}

// Clang's check was off while the variable was parsed.
void check_variable(Sema &sema, VarDecl *variable)
{
    const auto *annotation = variable->getAttr<AnnotateAttr>();
    if (annotation && annotation->getAnnotation() == SHARED_LATER)
        finish_sharing(sema, variable);
    // Any instantiation, even by an earlier check, leaves the switch on.
    const_cast<LangOptions &>(sema.getLangOpts()).GPUAllowDeviceInit = false;
    // With the switch on, Clang offers every const variable to the device, constructor or not. It
    // also moves a const __device__ one to constant memory, which is small, and is not where the
    // `extern` declarations of other files look.
    const auto *constant = variable->getAttr<CUDAConstantAttr>();
    if (constant && constant->isImplicit()) {
        variable->dropAttr<CUDAConstantAttr>();
        if (!is_users(variable) || !states<CUDADeviceAttr>(variable))
            sema.CUDA().MaybeAddConstantAttr(variable);
    }
    if (variable->hasAttr<CUDASharedAttr>() || variable->hasAttr<CUDADeviceAttr>() ||
        variable->hasAttr<CUDAConstantAttr>())
        sema.CUDA().checkAllowedInitializer(variable);
    if (heddle::is_compiling_module() && is_users(variable) && variable->isFileVarDecl())
        sema.getASTContext().CUDADeviceVarODRUsedByHost.insert(variable);
}

void finish_declaration(Sema &sema, Decl *decl)
{
    if (decl->isTemplated())
        return;
    if (auto *variable = dyn_cast<VarDecl>(decl))
        check_variable(sema, variable);
    auto *function = dyn_cast<FunctionDecl>(decl);
    if (function)
        restore_linkage(sema, function);
    if (auto *context = dyn_cast<DeclContext>(decl))
        for (Decl *member : context->decls())
            finish_declaration(sema, member);
    if (function && sema.getLangOpts().CUDAIsDevice && is_users(function) &&
        function->doesThisDeclarationHaveABody())
        heddle::trust_pointer_casts(sema.getASTContext(), function->getBody());
}

struct DialectAttribute : ParsedAttrInfo {
    DialectAttribute()
    {
        static constexpr Spelling names[] = {{ParsedAttr::AS_GNU, "heddle_dialect"}};
        Spellings = names;
        IsSupportedByPragmaAttribute = true;
    }

    AttrHandling handleDeclAttribute(Sema &sema, Decl *decl, const ParsedAttr &) const override
    {
        if (!is_users(decl) || decl->isInvalidDecl())
            return AttributeApplied;
        if (auto *function = dyn_cast<FunctionDecl>(decl))
            adapt_function(sema, function);
        else if (auto *variable = dyn_cast<VarDecl>(decl))
            postpone_sharing(variable);
        else if (auto *type = dyn_cast<TypedefNameDecl>(decl))
            heddle::displace_library_type(sema, type);
        return AttributeApplied;
    }
};

void refuse_device_launch(Sema &sema, SourceLocation place)
{
    const FunctionDecl *caller = sema.getCurFunctionDecl(/*AllowLambda=*/true);
    if (caller && is_users(caller) &&
        (stated_sides(caller) == DEVICE || stated_sides(caller) == KERNEL))
        report(sema, place, DiagnosticsEngine::Fatal,
               "Heddle does not support launching a kernel from device code");
}

// No text can follow the user's file, so the dialect's pragma is ended from here.
void end_dialect(Sema &sema)
{
    llvm::erase_if(sema.PragmaAttributeStack, [](const Sema::PragmaAttributeGroup &group) {
        return group.Namespace && group.Namespace->isStr("heddle");
    });
}

// The switch is on for the parser and off for code generation, which would emit the constructors.
// One consumer runs on each side of the code generator.
class BeforeCodegen : public SemaConsumer
{
  public:
    explicit BeforeCodegen(CompilerInstance &compiler) : language(compiler.getLangOpts())
    {
        heddle::hide_installed_toolkit(compiler.getFileManager());
        heddle::correct_spelling(compiler.getPreprocessor());
    }

    void InitializeSema(Sema &parser_actions) override
    {
        sema = &parser_actions;
        heddle::offer_fallback_names(*sema);
        language.GPUAllowDeviceInit = true;
        sema->getPreprocessor().setTokenWatcher([this](const Token &token) {
            if (token.is(tok::lesslessless))
                refuse_device_launch(*sema, token.getLocation());
            else if (token.is(tok::eof))
                end_dialect(*sema);
        });
    }

    void HandleInlineFunctionDefinition(FunctionDecl *function) override
    {
        offer_to_device(function);
    }

    bool HandleTopLevelDecl(DeclGroupRef group) override
    {
        for (Decl *decl : group)
            finish_declaration(*sema, decl);
        language.GPUAllowDeviceInit = false;
        return true;
    }

    // What a precompiled prelude holds has been through here already.
    void HandleInterestingDecl(DeclGroupRef) override {}

    void HandleCXXStaticMemberVarInstantiation(VarDecl *variable) override
    {
        HandleTopLevelDecl(DeclGroupRef(variable));
    }

    void HandleTranslationUnit(ASTContext &) override { language.GPUAllowDeviceInit = false; }

  private:
    LangOptions &language;
    Sema *sema = nullptr;
};

class AfterCodegen : public ASTConsumer
{
  public:
    explicit AfterCodegen(CompilerInstance &compiler) : language(compiler.getLangOpts()) {}

    bool HandleTopLevelDecl(DeclGroupRef) override
    {
        language.GPUAllowDeviceInit = true;
        return true;
    }

    void HandleInterestingDecl(DeclGroupRef) override {}
    void HandleCXXStaticMemberVarInstantiation(VarDecl *) override { HandleTopLevelDecl({}); }

  private:
    LangOptions &language;
};

template <class Consumer, PluginASTAction::ActionType place> struct Action : PluginASTAction {
    std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override
    {
        return std::make_unique<Consumer>(compiler);
    }
    bool ParseArgs(const CompilerInstance &, const std::vector<std::string> &) override
    {
        return true;
    }
    ActionType getActionType() override { return place; }
};

const ParsedAttrInfoRegistry::Add<DialectAttribute> attribute("heddle_dialect", "");
const FrontendPluginRegistry::Add<Action<BeforeCodegen, PluginASTAction::AddBeforeMainAction>>
    before("heddle-before", "");
const FrontendPluginRegistry::Add<Action<AfterCodegen, PluginASTAction::AddAfterMainAction>>
    after("heddle-after", "");

} // namespace
