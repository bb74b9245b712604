// Accepts nvcc's looser spellings: `k<< <1, 1>> >()`, and a single % before a register's name in
// inline PTX. Both are errors to Clang, so no valid program changes. A file is corrected before it
// is preprocessed, by its tokens, so macros are reached and other strings and comments are not.
#include "cc/plugin/plugin.h"

#include <clang/Basic/CharInfo.h>
#include <clang/Lex/Preprocessor.h>

using namespace clang;

namespace
{

// Doubles each % that starts a name. An operand is a digit or a bracket, after at most one letter.
std::string escape_registers(StringRef text)
{
    std::string escaped;
    for (; !text.empty(); text = text.drop_front()) {
        escaped += text[0];
        if (text.starts_with("%%")) {
            escaped += '%';
            text = text.drop_front();
        } else if (text.size() > 2 && text[0] == '%' && isLetter(text[1]) && !isDigit(text[2]) &&
                   text[2] != '[') {
            escaped += '%';
        }
    }
    return escaped;
}

class Corrector
{
  public:
    Corrector(StringRef source, const LangOptions &language) : text(source)
    {
        Lexer lexer(SourceLocation(), language, text.begin(), text.begin(), text.end());
        Token token;
        do {
            lexer.LexFromRawLexer(token);
            const char *end = lexer.getBufferLocation();
            words.push_back(
                {token.getKind(), StringRef(end - token.getLength(), token.getLength())});
        } while (token.isNot(tok::eof));
    }

    std::string corrected()
    {
        for (size_t at = 0; words[at].kind != tok::eof; at++) {
            StringRef word = words[at].text;
            if (word == "asm" || word == "__asm" || word == "__asm__")
                correct_asm(at + 1);
            // `operator<< <T>` is a template's name.
            else if (at == 0 || words[at - 1].text != "operator")
                at = correct_launch(at);
        }
        return result + text.substr(copied).str();
    }

  private:
    struct Word {
        tok::TokenKind kind;

        StringRef text;
    };

    StringRef text;
    std::vector<Word> words; // ends with tok::eof
    std::string result;
    size_t copied = 0;

    // Replacements come in the order of the text, and keep its lines.
    void replace(size_t at, StringRef replacement)
    {
        size_t start = words[at].text.begin() - text.begin();
        result += text.slice(copied, start);
        result += replacement;
        copied = start + words[at].text.size();
    }

    // The number of tokens from here that spell the chevron between them, or 0.
    size_t chevron_length(size_t at, StringRef chevron) const
    {
        size_t end = at;
        while (!chevron.empty() && words[end].kind != tok::eof &&
               chevron.consume_front(words[end].text))
            end++;
        return chevron.empty() ? end - at : 0;
    }

    // Returns the last token that it dealt with.
    size_t correct_launch(size_t open)
    {
        size_t open_length = chevron_length(open, "<<<");
        int depth = 0;
        for (size_t at = open + open_length; open_length && depth >= 0; at++) {
            tok::TokenKind kind = words[at].kind;
            if (kind == tok::eof || kind == tok::semi)
                break;
            depth += (kind == tok::l_paren) - (kind == tok::r_paren);
            // The configuration may itself end in a template's bracket.
            size_t length = depth == 0 ? chevron_length(at, ">>>") : 0;
            if (length == 0 || words[at + length].text.starts_with(">"))
                continue;
            join(open, open_length, "<<<");
            join(at, length, ">>>");
            return at + length - 1;
        }
        return open;
    }

    void join(size_t at, size_t length, StringRef chevron)
    {
        for (size_t i = 0; i < length; i++)
            replace(at + i, i == 0 ? chevron : "");
    }

    // A statement with no colon has no operands, and its text is taken as it stands.
    void correct_asm(size_t at)
    {
        at += words[at].text.contains("volatile");
        if (words[at].kind != tok::l_paren)
            return;
        size_t end = at + 1;
        for (int depth = 1; !words[end].text.starts_with(":"); end++) {
            depth += (words[end].kind == tok::l_paren) - (words[end].kind == tok::r_paren);
            if (depth == 0 || words[end].kind == tok::eof)
                return;
        }
        for (; at < end; at++)
            if (words[at].kind == tok::string_literal &&
                words[at].text.begin() >= text.begin() + copied)
                replace(at, escape_registers(words[at].text));
    }
};

class Includes : public PPCallbacks
{
  public:
    explicit Includes(Preprocessor &owner) : preprocessor(owner) {}

    // Returns whether the file changed.
    bool correct(FileEntryRef file)
    {
        SourceManager &sources = preprocessor.getSourceManager();
        if (!seen.insert(file).second)
            return false;
        auto buffer = sources.getMemoryBufferForFileOrNone(file);
        if (!buffer)
            return false;
        std::string text = Corrector(buffer->getBuffer(), preprocessor.getLangOpts()).corrected();
        if (text == buffer->getBuffer())
            return false;
        sources.overrideFileContents(file,
                                     llvm::MemoryBuffer::getMemBufferCopy(text, file.getName()));
        return true;
    }

    void InclusionDirective(SourceLocation, const Token &, StringRef, bool, CharSourceRange,
                            OptionalFileEntryRef file, StringRef, StringRef, const Module *, bool,
                            SrcMgr::CharacteristicKind kind) override
    {
        if (file && !SrcMgr::isSystem(kind))
            correct(*file);
    }

  private:
    Preprocessor &preprocessor;
    llvm::DenseSet<FileEntryRef> seen;
};

} // namespace

void heddle::correct_spelling(Preprocessor &preprocessor)
{
    SourceManager &sources = preprocessor.getSourceManager();
    auto includes = std::make_unique<Includes>(preprocessor);
    // The main file already has its range of locations, which the new text may not fit.
    OptionalFileEntryRef main = sources.getFileEntryRefForID(sources.getMainFileID());
    if (main && includes->correct(*main))
        sources.setMainFileID(sources.createFileID(*main, SourceLocation(), SrcMgr::C_User));
    preprocessor.addPPCallbacks(std::move(includes));
}
