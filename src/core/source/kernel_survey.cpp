#include "core/source/kernel_survey.hpp"

#include "core/support/text.hpp"

#include <algorithm>
#include <array>

namespace clkit::detail {
namespace {

/// Barriers are not among these: in a group of one work-item, they have nothing to wait for.
bool shows_cooperation(std::string_view word) {
    constexpr std::array<std::string_view, 9> beginnings{
        "work_group_", "async_work_group", "clkit_warp",      "CLKIT_WARP",    "__builtin_amdgcn",
        "__nvvm",      "__builtin_IB",     "__builtin_nvptx", "enqueue_kernel"};
    const auto begins_word = [&](std::string_view beginning) { return word.starts_with(beginning); };
    return is_one_of(word, {"local", "__local"}) || is_assembly(word) ||
           word.find("sub_group") != std::string_view::npos ||
           (std::ranges::any_of(beginnings, begins_word) &&
            !is_one_of(word, {"work_group_barrier", "work_group_size_hint"}));
}

bool shows_extent(std::string_view word) {
    return is_one_of(word, {"get_global_size", "get_global_offset", "get_global_linear_id", "get_num_groups",
                            "get_group_id"}) ||
           word.starts_with("__builtin_amdgcn_workgroup") || word.starts_with("__builtin_amdgcn_grid") ||
           is_assembly(word);
}

bool is_constant(const Definitions& definitions, std::span<const std::string> declaration) {
    const Definition head{Definition::Kind::variable,
                          {declaration.begin(), std::ranges::find(declaration, "=")}};
    DefinitionList parts = definitions.macros_in(head.words);
    parts.push_back(&head);
    return std::ranges::any_of(parts, [&](const Definition* part) {
        return part->has("constant") || part->has("__constant") || part->has("sampler_t") ||
               (part->has("const") && !head.has("*"));
    });
}

bool has_static_variable(const Definitions& definitions, const TokenList& words) {
    const auto body = std::ranges::find(words, "{");
    for (auto at = std::find(body, words.end(), "static"); at != words.end();
         at = std::find(at + 1, words.end(), "static")) {
        const TokenList rest{at, words.end()};
        const std::vector<Definition> declared = split_definitions(rest);
        // The word before may be the address space.
        if (!declared.empty() && declared.front().kind == Definition::Kind::variable &&
            !is_constant(definitions, {at - 1, std::find(at, words.end(), ";")})) {
            return true;
        }
    }
    return false;
}

}  // namespace

KernelSurvey survey_kernel(const Definitions& definitions, std::string_view kernel) {
    KernelSurvey survey{.cooperates = false,
                        .reads_extent = false,
                        .has_hidden_declaration = false,
                        .pointers = find_pointer_use(definitions, kernel)};
    for (const Definition* definition : definitions.reach(kernel)) {
        survey.cooperates = survey.cooperates || std::ranges::any_of(definition->words, shows_cooperation);
        survey.reads_extent = survey.reads_extent || std::ranges::any_of(definition->words, shows_extent);
        survey.is_warp_kernel = survey.is_warp_kernel || definition->has("CLKIT_WARP_KERNEL");
        survey.has_hidden_declaration = survey.has_hidden_declaration ||
                                        std::ranges::any_of(definition->words, [](std::string_view word) {
                                            return word.ends_with("reqd_sub_group_size") ||
                                                   is_one_of(word, {"read_write", "__read_write"});
                                        });
    }
    return survey;
}

bool may_keep_state(const Definitions& definitions) {
    const auto is_state = [&](const Definition& definition) {
        return definition.kind == Definition::Kind::variable
                   ? !is_constant(definitions, definition.words)
                   : has_static_variable(definitions, definition.words);
    };
    const auto declares_state = [&](const Definition* macro) {
        TokenList words = macro->words;
        const bool has_address_space = macro->has("global") || macro->has("__global");
        words.emplace_back(";");
        const std::vector<Definition> declared = split_definitions(words);
        // A macro for a qualifier or a type declares nothing by itself.
        return has_address_space && (macro->has(";") || macro->words.front() == "(") &&
               std::ranges::any_of(declared, is_state);
    };
    return std::ranges::any_of(definitions.all(), [&](const Definition* each) { return is_state(*each); }) ||
           std::ranges::any_of(definitions.file_scope_macros(), declares_state);
}

}  // namespace clkit::detail
