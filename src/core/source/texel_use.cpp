#include "core/source/texel_use.hpp"

#include "core/source/control_flow.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <tuple>

namespace clkit::detail {
namespace {

struct TexelUse {
    TexelKinds kinds;
    /// Every launch reads or writes the image.
    bool is_certain = false;
};

TexelUse any_texel_use() {
    return {TexelKinds{}.set()};
}

TexelUse builtin_texel_use(std::string_view function) {
    const auto access = [](TexelKind kind) { return TexelUse{TexelKinds{}.set(bit_of(kind)), true}; };
    if (function.starts_with("read_image") || function.starts_with("write_image")) {
        return access(function.ends_with("ui")  ? TexelKind::unsigned_integer
                      : function.ends_with('i') ? TexelKind::signed_integer
                                                : TexelKind::real);
    }
    // A kernel that asks for the channels' type adapts to it.
    const bool is_neutral = function.starts_with("get_image_") && function != "get_image_channel_data_type";
    return is_neutral ? TexelUse{} : any_texel_use();
}

/// OpenCL C can do nothing with an image but pass it to a function, so it is followed from call to call.
class ImageTracer {
public:
    explicit ImageTracer(const CodeOutline& code) : code_{code} {}

    TexelUse use_in(const FunctionOutline& function, std::size_t index,
                    const std::set<std::string_view>& positions) {
        const auto [known, is_new] =
            uses_.try_emplace({function.body.begin, index, positions}, any_texel_use());
        if (!is_new || index >= function.parameters.size()) {
            return known->second;
        }
        const ControlFlow flow{code_, function.body, positions};
        TexelKinds kinds;
        std::set<std::size_t> accesses;
        for (std::size_t at = function.body.begin; at < function.body.end; ++at) {
            if (code_[at] == function.parameters[index] && code_.is_free_name(at)) {
                const TexelUse use = use_at(at, flow);
                kinds |= use.kinds;
                if (use.is_certain) {
                    accesses.insert(at);
                }
            }
        }
        return known->second = {kinds, flow.always_reaches(accesses)};
    }

private:
    TexelUse use_at(std::size_t at, const ControlFlow& flow) {
        TokenRange image{at, at + 1};
        while (code_[image.begin - 1] == "(" && code_[image.end] == ")" &&
               !code_.is_free_name(image.begin - 2)) {
            image = {image.begin - 1, image.end + 1};
        }
        const std::size_t open = code_.enclosing(image.begin);
        if (code_[open] != "(") {
            return any_texel_use();
        }
        const std::vector<TokenRange> arguments = code_.arguments(open);
        const auto argument = std::ranges::find(arguments, image.begin, &TokenRange::begin);
        if (argument == arguments.end() || argument->end != image.end) {
            return any_texel_use();
        }
        return use_in_call(code_[open - 1], arguments, static_cast<std::size_t>(argument - arguments.begin()),
                           flow);
    }

    TexelUse use_in_call(std::string_view callee, const std::vector<TokenRange>& arguments, std::size_t index,
                         const ControlFlow& flow) {
        std::optional<TexelUse> merged;
        for (const FunctionOutline& overload : code_.definitions(callee)) {
            if (overload.parameters.size() != arguments.size()) {
                continue;
            }
            std::set<std::string_view> positions;
            for (std::size_t other = 0; other < arguments.size(); ++other) {
                if (flow.depends_on_position(arguments[other])) {
                    positions.insert(overload.parameters[other]);
                }
            }
            const TexelUse use = use_in(overload, index, positions);
            merged = merged ? TexelUse{merged->kinds | use.kinds, merged->is_certain && use.is_certain} : use;
        }
        return merged.value_or(builtin_texel_use(callee));
    }

    const CodeOutline& code_;
    std::map<std::tuple<std::size_t, std::size_t, std::set<std::string_view>>, TexelUse> uses_;
};

}  // namespace

TexelKinds unfit_texel_kinds(const CodeOutline& code, std::string_view kernel, std::size_t index) {
    const std::vector<FunctionOutline>& definitions = code.definitions(kernel);
    if (definitions.size() != 1) {
        return {};
    }
    const TexelUse use = ImageTracer{code}.use_in(definitions.front(), index, {});
    return use.is_certain ? ~use.kinds : TexelKinds{};
}

}  // namespace clkit::detail
