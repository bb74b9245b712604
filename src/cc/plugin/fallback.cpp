// Offers the declarations of namespace __heddle_fallback as global ones, but only where a name
// would otherwise be undeclared. Older programs expect `texture` and `surface` to be CUDA's
// templates, and newer ones use those names for things of their own.
#include "cc/plugin/plugin.h"

#include <clang/Sema/ExternalSemaSource.h>
#include <clang/Sema/Lookup.h>

using namespace clang;

namespace
{

class Fallback : public ExternalSemaSource
{
    bool LookupUnqualified(LookupResult &result, Scope *) override
    {
        if (result.isForRedeclaration() || result.getLookupKind() != Sema::LookupOrdinaryName)
            return false;
        ASTContext &context = result.getSema().getASTContext();
        auto *space = context.getTranslationUnitDecl()
                          ->lookup(&context.Idents.get("__heddle_fallback"))
                          .find_first<NamespaceDecl>();
        if (!space)
            return false;
        for (NamedDecl *decl : space->lookup(result.getLookupName()))
            result.addDecl(decl);
        result.resolveKind();
        return !result.empty();
    }
};

} // namespace

void heddle::offer_fallback_names(Sema &sema)
{
    sema.addExternalSource(new Fallback); // which counts references
}
